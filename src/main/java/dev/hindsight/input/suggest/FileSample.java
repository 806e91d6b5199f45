package dev.hindsight.input.suggest;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.InputRow;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.debezium.DebeziumRecords;
import dev.hindsight.input.file.Records;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.input.file.Spaces;
import dev.hindsight.input.rows.FieldMatcher;
import dev.hindsight.input.rows.RowConverter;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.FieldNames;
import dev.hindsight.platform.Limits;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first rows of a file, by column, without deletes and control fields. */
final class FileSample {

    private static final int MAX_ROWS = 10_000;
    private static final int MAX_CELLS = 250_000;
    private static final int MAX_CHARACTERS = 4_000_000;
    private static final int TIME = 0;
    private static final int DELETED = 1;
    private static final RowSpec CONTROLS = new RowSpec(
            List.of(FieldSpec.time(DebeziumRecords.TIME), FieldSpec.of(DebeziumRecords.DELETED, ColumnType.BOOLEAN)),
            List.of("_valid_to", "_as_of"),
            RowSpec.UnknownFields.IGNORE,
            ZoneOffset.UTC);

    private final FieldMatcher controls = new FieldMatcher(CONTROLS);
    private final Map<String, Integer> places = new HashMap<>();
    private final List<String> fields = new ArrayList<>();
    private final Set<String> unmatchable = new LinkedHashSet<>();
    private final List<List<@Nullable Object>> columns = new ArrayList<>();
    private final List<@Nullable Object> times = new ArrayList<>();
    private final Records.Dialect dialect;
    private final @Nullable String nullValue;
    private final Limits limits;
    private long characters;

    private FileSample(Records.Dialect dialect, ReadOptions options, Limits limits) {
        this.dialect = dialect;
        this.nullValue = options.nullValue();
        this.limits = limits;
    }

    static FileSample of(Upload upload, Limits limits) {
        try (Records records = upload.records(CONTROLS, Spaces.DROP)) {
            var sample = new FileSample(records.dialect(), upload.options(), limits);
            var converter =
                    new RowConverter(CONTROLS, records.header(), ValueReader.Context.bare(limits, ZoneOffset.UTC));
            Objects.requireNonNullElse(records.header(), List.<String>of()).forEach(sample::place);
            Records.Row row;
            for (int read = 0; read < MAX_ROWS && !sample.isFull() && (row = records.next()) != null; read++) {
                if (row.fault() != null) {
                    throw Refusals.invalid(row.number(), row.fault());
                }
                InputRow controls = converter.convert(row);
                if (!Objects.equals(controls.value(DELETED), true)) {
                    sample.add(row, controls.value(TIME));
                }
            }
            if (sample.fields.isEmpty()) {
                throw ErrorCode.INVALID_VALUE.problem("The sample has no fields. Send a header, or at least one row.");
            }
            return sample;
        }
    }

    List<String> fields() {
        return fields;
    }

    /** Fields such as {@code #}, which are not among {@link #fields}. */
    List<String> unmatchable() {
        return List.copyOf(unmatchable);
    }

    /** For each field, its {@linkplain Cells cell} in each row. */
    List<List<@Nullable Object>> columns() {
        return columns;
    }

    /** Each row's own time, if it has one. */
    List<@Nullable Object> times() {
        return times;
    }

    Records.Dialect dialect() {
        return dialect;
    }

    private boolean isFull() {
        return (long) times.size() * columns.size() >= MAX_CELLS || characters >= MAX_CHARACTERS;
    }

    private void add(Records.Row row, @Nullable Object time) {
        int index = times.size();
        times.add(time);
        columns.forEach(column -> column.add(null));
        for (int i = 0; i < row.fields().size(); i++) {
            Integer place = place(row.fields().get(i));
            String shown = Cells.shown(row.cells()[i]);
            if (place != null && shown != null && !shown.isEmpty() && !shown.equals(nullValue)) {
                columns.get(place).set(index, row.cells()[i]);
                characters += shown.length();
            }
        }
    }

    private @Nullable Integer place(String field) {
        if (places.containsKey(field)
                || unmatchable.contains(field)
                || Cells.strip(field).isEmpty()
                || controls.match(field).known()) {
            return places.get(field);
        }
        if (fields.size() + unmatchable.size() == limits.columns()) {
            throw ErrorCode.LIMIT_EXCEEDED.problem("The sample has more fields than the " + limits.columns()
                    + " columns that a dimension can have. Send fewer, or raise hindsight.limits.columns.");
        }
        characters += field.length();
        if (FieldNames.normalize(field).isEmpty()) {
            unmatchable.add(field);
        } else {
            places.put(field, fields.size());
            fields.add(field);
            columns.add(new ArrayList<>(Collections.nCopies(times.size(), null)));
        }
        return places.get(field);
    }
}
