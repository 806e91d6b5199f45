package dev.hindsight.load.imports;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.row.LoadFields;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.SurrogateKey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the fields of a history table to a load's. Where the request names none, the dimension's own names are looked for. */
final class ImportedFields extends LoadFields {

    private static final String HASH_KEY_ADVICE =
            "A surrogate key must be a whole number of 64 bits. If these are hashes, as dbt's are, import without surrogateKeyColumn and"
                    + " list the field in ignoredColumns. Then give the facts their new keys with a lookup, by business key and time.";

    private final LoadOptions options;
    private final int from;
    private final int to;
    private final int surrogateKey;
    private final int deletedAt;
    private final int inferred;

    /** In an export, {@code is_deleted} and {@code deleted_at} tell how a version ended. They do not make it a delete. */
    private final boolean deletedColumnMarksEnds;

    ImportedFields(LoadInTurn load) {
        super(load);
        options = load.settings().options();
        from = add(FieldSpec.time(nameOr(options.fromColumn(), SystemColumn.VALID_FROM)));
        to = add(FieldSpec.end(nameOr(options.toColumn(), SystemColumn.VALID_TO)));
        // Ignoring the usual field is the way to import a table whose keys are hashes.
        surrogateKey = options.surrogateKeyColumn() == null
                        && input.ignoredColumns().stream().anyMatch(name -> names(name, SystemColumn.SURROGATE_KEY))
                ? NONE
                : add(FieldSpec.of(
                        nameOr(options.surrogateKeyColumn(), SystemColumn.SURROGATE_KEY), ColumnType.INTEGER));
        deletedAt = add(FieldSpec.end(definition.nameOf(SystemColumn.DELETED_AT)));
        inferred = add(FieldSpec.of(definition.nameOf(SystemColumn.IS_INFERRED), ColumnType.BOOLEAN));
        String deletedColumn = input.deletedColumn();
        deletedColumnMarksEnds = deletedColumn != null
                && (names(deletedColumn, SystemColumn.IS_DELETED) || names(deletedColumn, SystemColumn.DELETED_AT));
        starts.add(0, from);
        ends.add(0, to);
        Stream.of(SystemColumn.values()).map(definition::nameOf).forEach(ignored::add);
        definition.cells().stream()
                .filter(cell -> cell.aspect() != Cell.Aspect.VALUE)
                .map(Cell::flatName)
                .forEach(ignored::add);
    }

    @Override
    public RowSpec rowSpec() {
        return super.rowSpec().importing(definition.namesOfVersionColumns());
    }

    @Override
    public int start(InputRow row) {
        return row.has(from) ? from : super.start(row);
    }

    @Override
    public RowError explain(InputRow row, RowError error) {
        return surrogateKey != NONE && isAbout(error, surrogateKey)
                ? row.error(error.column(), error.value(), HASH_KEY_ADVICE)
                : error;
    }

    @Override
    protected boolean isMarkedAsDeleted(InputRow row) {
        return super.isMarkedAsDeleted(row) && !(deletedColumnMarksEnds && row.value(deletedAt) != null);
    }

    /** Whether the row has a field for a start, even an empty or an unreadable one. */
    boolean hasStartField(InputRow row) {
        return starts.stream()
                .anyMatch(field -> row.has(field) || row.errors().stream().anyMatch(error -> isAbout(error, field)));
    }

    /** The fields that the request names, by the parameter that names each. */
    Map<String, Integer> namedByTheRequest() {
        Map<String, Integer> named = new LinkedHashMap<>();
        Optional.ofNullable(options.fromColumn()).ifPresent(name -> named.put("fromColumn", from));
        Optional.ofNullable(options.toColumn()).ifPresent(name -> named.put("toColumn", to));
        Optional.ofNullable(options.surrogateKeyColumn())
                .ifPresent(name -> named.put("surrogateKeyColumn", surrogateKey));
        return named;
    }

    @Nullable
    SurrogateKey surrogateKey(InputRow row) {
        return value(row, surrogateKey) instanceof Long key ? new SurrogateKey(key) : null;
    }

    int deletedAt() {
        return deletedAt;
    }

    boolean isInferred(InputRow row) {
        return Boolean.TRUE.equals(row.value(inferred));
    }

    private String nameOr(@Nullable String given, SystemColumn usual) {
        return given == null ? definition.nameOf(usual) : given;
    }

    private boolean names(String field, SystemColumn column) {
        return FieldNames.normalize(field).equals(FieldNames.normalize(definition.nameOf(column)));
    }
}
