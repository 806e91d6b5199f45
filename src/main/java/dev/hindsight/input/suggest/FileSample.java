package dev.hindsight.input.suggest;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.InputRow;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.debezium.DebeziumRecords;
import dev.hindsight.input.file.Records;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.input.file.Spaces;
import dev.hindsight.input.rows.FieldMatcher;
import dev.hindsight.input.rows.RowConverter;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.Convention;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One or more files by field, without its deletes and control fields. All rows are looked at, and the first are kept. */
final class FileSample {

    private static final int MAX_ROWS = 10_000;
    private static final int MAX_CELLS = 250_000;
    private static final int MAX_CHARACTERS = 4_000_000;

    /** Several files share the room of this many. */
    private static final int MAX_SHARES = 3;

    private static final int MAX_SET_ASIDE = 20;
    private static final int TIME = 0;
    private static final int DELETED = 1;
    static final RowSpec CONTROLS = new RowSpec(
            List.of(FieldSpec.time(DebeziumRecords.TIME), FieldSpec.of(DebeziumRecords.DELETED, ColumnType.BOOLEAN)),
            List.of("_valid_to", "_as_of", "_sequence"),
            RowSpec.UnknownFields.IGNORE,
            ZoneOffset.UTC);

    private final FieldMatcher controls = new FieldMatcher(CONTROLS);
    private final Map<String, SampledField> fields = new LinkedHashMap<>();
    private final Set<String> unmatchable = new LinkedHashSet<>();
    private final List<@Nullable Object> times = new ArrayList<>();
    private final List<Integer> files = new ArrayList<>();
    private final List<Records.Row> setAside = new ArrayList<>();
    private final ValueReader.Context context;
    private final Map<String, ColumnType> declaredTypes;
    private long rows;
    private long nameCharacters;
    private Room room = new Room(0, 1);

    /** What is left for the sampled rows of one file. */
    private static final class Room {
        private final int file;
        private final double share;
        private long rows;
        private long characters;

        Room(int file, int files) {
            this.file = file;
            this.share = Math.min(1, (double) MAX_SHARES / files);
        }

        boolean isFull(int fields) {
            return rows >= share * MAX_ROWS
                    || rows * fields >= share * MAX_CELLS
                    || characters >= share * MAX_CHARACTERS;
        }
    }

    private FileSample(ValueReader.Context context, Map<String, ColumnType> declaredTypes) {
        this.context = context;
        this.declaredTypes = declaredTypes;
    }

    /** @param doubtful rows that are left out until they are {@linkplain #admit admitted} */
    static FileSample of(List<Upload> uploads, Limits limits, Predicate<Records.Row> doubtful) {
        FileSample sample = null;
        for (int file = 0; file < uploads.size(); file++) {
            Upload upload = uploads.get(file);
            try (Records records = upload.records(CONTROLS, Spaces.DROP)) {
                if (sample == null) {
                    sample = new FileSample(
                            new ValueReader.Context(
                                    limits,
                                    ZoneOffset.UTC,
                                    upload.options(),
                                    records.notation(),
                                    Convention.Lookahead.NONE),
                            records.declaredTypes());
                } else if (records.notation() != sample.context.notation()) {
                    throw ErrorCode.INVALID_VALUE.problem("The files are of several formats. Send files of one.");
                }
                sample.room = new Room(file, uploads.size());
                sample.read(records, doubtful);
            }
        }
        if (sample == null || sample.fields.isEmpty()) {
            throw ErrorCode.INVALID_VALUE.problem("The sample has no fields. Send a header, or at least one row.");
        }
        return sample;
    }

    /** Lets those of the doubtful rows count that turn out to be of real members. */
    void admit(Predicate<Records.Row> isReal) {
        setAside.stream().filter(isReal).forEach(row -> add(row, null));
        finish();
    }

    /** Empty where the row has no value in the field. */
    String shown(Records.Row row, String field) {
        int cell = row.fields().indexOf(field);
        return cell < 0 ? "" : shown(row.cells()[cell]);
    }

    /** Identical rows are in one group. */
    RowGroups distinctRows() {
        return RowGroups.byAll(fields.values().stream()
                .map(field -> RowGroups.by(field.cells()))
                .toList());
    }

    /** The number of each sampled row's file. */
    List<Integer> files() {
        return files;
    }

    List<SampledField> fields() {
        return List.copyOf(fields.values());
    }

    /** Fields such as {@code #}, which are not among {@link #fields}. */
    List<String> unmatchable() {
        return List.copyOf(unmatchable);
    }

    /** Each sampled row's own time, if it has one. */
    List<@Nullable Object> times() {
        return times;
    }

    ValueReader.Context context() {
        return context;
    }

    private void read(Records records, Predicate<Records.Row> doubtful) {
        var converter = new RowConverter(
                CONTROLS, records.header(), ValueReader.Context.bare(context.limits(), ZoneOffset.UTC));
        Objects.requireNonNullElse(records.header(), List.<String>of()).forEach(this::field);
        for (Records.Row row = records.next(); row != null; row = records.next()) {
            InputRow control = converter.convert(row);
            if (control.isMisshapen()) {
                // Past the sample it is left to the load, which may set it aside.
                if (!room.isFull(fields.size())) {
                    RowError error = control.errors().get(0);
                    throw new Problem(ErrorCode.INVALID_VALUE, error.describe(), List.of(error));
                }
                continue;
            }
            if (setAside.size() < MAX_SET_ASIDE && doubtful.test(row)) {
                setAside.add(row);
            } else if (!Objects.equals(control.value(DELETED), true)) {
                add(row, control.value(TIME));
            }
        }
        finish();
    }

    private void finish() {
        fields.values().forEach(field -> field.finish(times.size(), rows));
    }

    private void add(Records.Row row, @Nullable Object time) {
        rows++;
        boolean sampled = !room.isFull(fields.size());
        for (int i = 0; i < row.fields().size(); i++) {
            SampledField field = field(row.fields().get(i));
            Object cell = row.cells()[i];
            String shown = shown(cell);
            if (field != null && cell != null && !shown.isEmpty()) {
                field.witness(cell, shown);
                if (sampled) {
                    field.keep(times.size(), cell);
                    room.characters += shown.length();
                }
            }
        }
        if (sampled) {
            times.add(time);
            files.add(room.file);
            room.rows++;
        }
    }

    private String shown(@Nullable Object cell) {
        String shown = Objects.toString(Cells.shown(cell), "");
        return shown.equals(context.options().nullValue()) ? "" : shown;
    }

    private @Nullable SampledField field(String name) {
        SampledField known = fields.get(name);
        if (known != null
                || unmatchable.contains(name)
                || Cells.strip(name).isEmpty()
                || controls.match(name).known()) {
            return known;
        }
        int columns = context.limits().columns();
        if (fields.size() + unmatchable.size() == columns) {
            throw ErrorCode.LIMIT_EXCEEDED.problem("The sample has more fields than the " + columns
                    + " columns that a dimension can have. Send fewer, or raise hindsight.limits.columns.");
        }
        nameCharacters += name.length();
        if (nameCharacters > context.limits().rowSize().toBytes()) {
            throw Refusals.rowTooLarge(context.limits());
        } else if (FieldNames.normalize(name).isEmpty()) {
            unmatchable.add(name);
        } else {
            fields.put(name, new SampledField(name, new TypeSearch(context, declaredTypes.get(name))));
        }
        return fields.get(name);
    }
}
