package dev.hindsight.delivery.iceberg;

import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.parquet.DecimalScale;
import dev.hindsight.output.parquet.ParquetField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A relation's columns as an Iceberg schema, and as the fields of its data files. */
record TableShape(Schema schema, SortOrder order, List<ParquetField> fields) {

    /**
     * A column keeps its field's id through a rename. One of another type gets a new id, since Iceberg cannot widen as Hindsight does.
     *
     * @param present the table's schema, whose ids go up to {@code lastId}
     * @param namesThere of the columns in that schema, by their identities
     */
    static TableShape of(
            RelationRows rows, SortedRows values, Schema present, int lastId, Map<String, String> namesThere) {
        List<Types.NestedField> columns = new ArrayList<>();
        List<ParquetField> fields = new ArrayList<>();
        int nextId = lastId + 1;
        for (RelationColumn column : rows.columns()) {
            OptionalInt scale = values.scaleOf(column);
            Type type = typeOf(column.type(), scale);
            Optional<Types.NestedField> kept = Optional.ofNullable(namesThere.get(column.identity()))
                    .map(present.asStruct()::field)
                    .filter(field -> field.type().equals(type));
            int id = kept.isPresent() ? kept.get().fieldId() : nextId++;
            columns.add(Types.NestedField.optional(
                    id, column.name(), type, kept.map(Types.NestedField::doc).orElse(null)));
            fields.add(new ParquetField(
                    id,
                    new TableColumn(column.name(), column.type() == ColumnType.JSON ? ColumnType.TEXT : column.type()),
                    scale));
        }
        var schema = new Schema(columns);
        SortOrder.Builder order = SortOrder.builderFor(schema);
        rows.lookupColumns().forEach(column -> order.asc(column.name()));
        return new TableShape(schema, order.build(), fields);
    }

    private static Type typeOf(ColumnType type, OptionalInt scale) {
        return switch (type) {
            case TEXT, JSON -> Types.StringType.get();
            case DECIMAL ->
                scale.isPresent()
                        ? Types.DecimalType.of(DecimalScale.PRECISION, scale.getAsInt())
                        : Types.StringType.get();
            case INTEGER -> Types.LongType.get();
            case BOOLEAN -> Types.BooleanType.get();
            case DATE -> Types.DateType.get();
            case TIMESTAMP -> Types.TimestampType.withZone();
        };
    }
}
