package dev.hindsight.delivery.iceberg;

import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.parquet.DecimalScale;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.journal.ValueCodec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** All of a relation's rows, on disk and in the order of its lookup columns. A decimal's type is known only once the last has come. */
final class SortedRows implements RelationRows.Table, Closing.Resource {

    private final ExternalSorter sorter;
    private final int[] lookupPositions;
    private final List<DecimalScale> scales;
    private final List<RelationColumn> columns;
    private final ByteWriter encoding = new ByteWriter();

    SortedRows(RelationRows rows) {
        sorter = new ExternalSorter(rows.reading().tuning());
        columns = rows.columns();
        lookupPositions =
                rows.lookupColumns().stream().mapToInt(columns::indexOf).toArray();
        scales = columns.stream().map(column -> new DecimalScale()).toList();
    }

    @Override
    public void add(List<@Nullable Object> values, boolean stays) {
        for (int position = 0; position < values.size(); position++) {
            Object value = values.get(position);
            ValueCodec.writeOne(value, encoding);
            if (value instanceof BigDecimal number) {
                scales.get(position).add(number);
            }
        }
        List<Object> key = new ArrayList<>(2 * lookupPositions.length);
        for (int position : lookupPositions) {
            Object part = values.get(position);
            key.add(part != null);
            key.add(Objects.requireNonNullElse(part, false));
        }
        sorter.add(new MemberRecord(KeyCodec.encode(key), encoding.drain()));
    }

    /** Empty unless the column has decimals that one type holds. */
    OptionalInt scaleOf(RelationColumn column) {
        return column.type() == ColumnType.DECIMAL
                ? scales.get(columns.indexOf(column)).find()
                : OptionalInt.empty();
    }

    /** The rows, of which those with equal lookup columns have one key. */
    MemberCursor sorted() {
        return sorter.sorted();
    }

    List<@Nullable Object> valuesOf(byte[] payload) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (var in = new ByteReader(payload); in.hasMore(); ) {
            values.add(ValueCodec.readOne(in));
        }
        return values;
    }

    @Override
    public void close() {
        sorter.close();
    }
}
