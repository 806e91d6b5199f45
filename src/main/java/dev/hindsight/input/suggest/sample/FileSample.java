package dev.hindsight.input.suggest.sample;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.debezium.DebeziumRecords;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowConverter;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.Upload;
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

/**
 * The cells of one or more files, by field, without deletes and control fields. Every row counts towards a field's type,
 * and only the first rows are kept.
 */
public final class FileSample {

    private static final int MAX_ROWS = 10_000;
    private static final int MAX_CELLS = 250_000;
    private static final int MAX_CHARACTERS = 4_000_000;

    /** All files together may take this many times the room of one. */
    private static final int MAX_SHARES = 3;

    private static final int MAX_SET_ASIDE = 20;
    private static final int TIME = 0;
    private static final int DELETED = 1;
    private static final RowSpec CONTROLS = new RowSpec(
            List.of(FieldSpec.time(DebeziumRecords.TIME), FieldSpec.of(DebeziumRecords.DELETED, ColumnType.BOOLEAN)),
            List.of("_valid_to", "_as_of", FieldNames.SEQUENCE),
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
    private final List<Upload> uploads;
    private final long maxMisshapen;
    private long rows;
    private long nameCharacters;
    private long misshapen;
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

    private FileSample(List<Upload> uploads, Limits limits, long maxMisshapen, Predicate<Records.Row> doubtful) {
        this.maxMisshapen = maxMisshapen;
        this.uploads = uploads;
        Upload first = uploads.get(0);
        try (Records records = open(first)) {
            context = new ValueReader.Context(
                    limits, ZoneOffset.UTC, first.options(), records.notation(), Convention.Lookahead.NONE);
            declaredTypes = records.declaredTypes();
        }
        for (int file = 0; file < uploads.size(); file++) {
            room = new Room(file, uploads.size());
            try (Records records = open(uploads.get(file))) {
                if (records.notation() != context.notation()) {
                    throw ErrorCode.INVALID_VALUE.problem("The files are of several formats. Send files of one.");
                }
                read(records, doubtful);
            }
        }
        if (fields.isEmpty()) {
            throw ErrorCode.INVALID_VALUE.problem("The sample has no fields. Send a header, or at least one row.");
        }
    }

    /** Leaves out up to {@code maxMisshapen} of the sampled rows that have too many or too few cells. */
    public static FileSample of(List<Upload> uploads, Limits limits, long maxMisshapen) {
        return new FileSample(uploads, limits, maxMisshapen, row -> false);
    }

    /** Opens a file of which no dimension is known yet. */
    public static Records open(Upload upload) {
        return upload.records(CONTROLS, Spaces.DROP);
    }

    /** Samples the files again, and leaves the doubtful rows out until they are {@linkplain #admit admitted}. */
    public FileSample without(Predicate<Records.Row> doubtful) {
        return new FileSample(uploads, context.limits(), maxMisshapen, doubtful);
    }

    /** Adds those of the doubtful rows to the sample that turn out to be real members. */
    public void admit(Predicate<Records.Row> isReal) {
        setAside.stream().filter(isReal).forEach(row -> add(row, null));
        finish();
    }

    /** The row's value in a field as text, which is empty where it has none. */
    public String shown(Records.Row row, String field) {
        int cell = row.fields().indexOf(field);
        return cell < 0 ? "" : shown(row.cells()[cell]);
    }

    /** Groups the sampled rows that are identical. */
    public RowGroups distinctRows() {
        return RowGroups.byAll(fields.values().stream()
                .map(field -> RowGroups.by(field.cells()))
                .toList());
    }

    /** The number of each sampled row's file. */
    public List<Integer> files() {
        return files;
    }

    public List<SampledField> fields() {
        return List.copyOf(fields.values());
    }

    /** The fields that no column's name can match, such as {@code #}. They are not among {@link #fields}. */
    public List<String> unmatchable() {
        return List.copyOf(unmatchable);
    }

    /** Each sampled row's own time, if it has one. */
    public List<@Nullable Object> times() {
        return times;
    }

    public ValueReader.Context context() {
        return context;
    }

    private void read(Records records, Predicate<Records.Row> doubtful) {
        var converter = new RowConverter(
                CONTROLS, records.header(), ValueReader.Context.bare(context.limits(), ZoneOffset.UTC));
        Objects.requireNonNullElse(records.header(), List.<String>of()).forEach(this::field);
        for (Records.Row row = records.next(); row != null; row = records.next()) {
            InputRow control = converter.convert(row);
            if (control.isMisshapen()) {
                // A misshapen row beyond the sampled ones is left to the load, which may set it aside.
                if (!room.isFull(fields.size()) && ++misshapen > maxMisshapen) {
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
