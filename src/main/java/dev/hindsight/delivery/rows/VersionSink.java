package dev.hindsight.delivery.rows;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.FlatColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns keys, and the versions that they show, into a table's rows. */
final class VersionSink implements RelationRows.Sink {

    private final List<RelationColumn> columns;
    private final Map<String, FlatColumn> flatByIdentity;
    private final RelationRows.Table table;

    VersionSink(List<RelationColumn> columns, List<FlatColumn> flat, RelationRows.Table table) {
        this.columns = columns;
        this.table = table;
        flatByIdentity = flat.stream().collect(Collectors.toMap(FlatColumn::identity, Function.identity()));
    }

    @Override
    public void put(SurrogateKey key, @Nullable VersionRow row) {
        table.add(valuesOf(key, row), /* stays= */ true);
    }

    @Override
    public void remove(SurrogateKey key) {
        table.add(valuesOf(key, null), /* stays= */ false);
    }

    private List<@Nullable Object> valuesOf(SurrogateKey key, @Nullable VersionRow row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (RelationColumn column : columns) {
            if (column.role() == RelationColumn.Role.PRIMARY_KEY) {
                values.add(key.value());
            } else {
                Object value = row == null
                        ? null
                        : Objects.requireNonNull(flatByIdentity.get(column.identity()))
                                .value()
                                .apply(row);
                values.add(value instanceof Integer small ? Long.valueOf(small) : value);
            }
        }
        return values;
    }
}
