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
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.FieldNames;
import dev.hindsight.model.Problem;
import dev.hindsight.model.RowError;
import dev.hindsight.platform.Limits;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file by field, without its deletes and control fields. All rows are looked at, and the first are kept. */
final class FileSample {

    private static final int MAX_ROWS = 10_000;
    private static final int MAX_CELLS = 250_000;
    private static final int MAX_CHARACTERS = 4_000_000;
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
    private final ValueReader.Context context;
    private final Map<String, ColumnType> declaredTypes;
    private long rows;
    private long characters;
    private long nameCharacters;
    private boolean full;

    private FileSample(ValueReader.Context context, Map<String, ColumnType> declaredTypes) {
        this.context = context;
        this.declaredTypes = declaredTypes;
    }

    static FileSample of(Upload upload, Limits limits) {
        try (Records records = upload.records(CONTROLS, Spaces.DROP)) {
            var sample = new FileSample(
                    new ValueReader.Context(
                            limits, ZoneOffset.UTC, upload.options(), records.notation(), Convention.Lookahead.NONE),
                    records.declaredTypes());
            sample.read(records);
            if (sample.fields.isEmpty()) {
                throw ErrorCode.INVALID_VALUE.problem("The sample has no fields. Send a header, or at least one row.");
            }
            return sample;
        }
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

    private void read(Records records) {
        var converter = new RowConverter(
                CONTROLS, records.header(), ValueReader.Context.bare(context.limits(), ZoneOffset.UTC));
        Objects.requireNonNullElse(records.header(), List.<String>of()).forEach(this::field);
        String surrogateKey = null;
        for (Records.Row row = records.next(); row != null; row = records.next()) {
            InputRow control = converter.convert(row);
            if (control.isMisshapen()) {
                // Past the sample it is left to the load, which may set it aside.
                if (!full) {
                    RowError error = control.errors().get(0);
                    throw new Problem(ErrorCode.INVALID_VALUE, error.describe(), List.of(error));
                }
                continue;
            }
            if (row.number() == 1) {
                surrogateKey =
                        HistoryTableSearch.surrogateKeyAmong(row.fields()).orElse(null);
            }
            if (!Objects.equals(control.value(DELETED), true) && !isUnknownMember(row, surrogateKey)) {
                add(row, control.value(TIME));
            }
        }
        fields.values().forEach(field -> field.finish(times.size(), rows));
    }

    /** An import skips the row -1, whose placeholders would make every column text. A blank row 0 would hide the key. */
    private static boolean isUnknownMember(Records.Row row, @Nullable String surrogateKey) {
        int cell = surrogateKey == null ? -1 : row.fields().indexOf(surrogateKey);
        String key = cell < 0 ? null : Cells.shown(row.cells()[cell]);
        return "-1".equals(key)
                || ("0".equals(key)
                        && Arrays.stream(row.cells()).filter(Objects::isNull).count() * 2 > row.cells().length);
    }

    private void add(Records.Row row, @Nullable Object time) {
        rows++;
        for (int i = 0; i < row.fields().size(); i++) {
            SampledField field = field(row.fields().get(i));
            Object cell = row.cells()[i];
            String shown = Objects.toString(Cells.shown(cell), "");
            if (field != null
                    && cell != null
                    && !shown.isEmpty()
                    && !shown.equals(context.options().nullValue())) {
                field.witness(cell, shown);
                if (!full) {
                    field.keep(times.size(), cell);
                    characters += shown.length();
                }
            }
        }
        if (!full) {
            times.add(time);
            full = times.size() == MAX_ROWS
                    || (long) times.size() * fields.size() >= MAX_CELLS
                    || characters >= MAX_CHARACTERS;
        }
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
