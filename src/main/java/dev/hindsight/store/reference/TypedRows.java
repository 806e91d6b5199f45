package dev.hindsight.store.reference;

import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a relation that has only keys, numbers and times, however many they are. */
public record TypedRows(DimensionTables tables) {

    /** Hands over each row of a query as a list that the taker may change. */
    public void forEach(String query, List<ColumnType> types, Consumer<List<@Nullable Object>> rows) {
        tables.forEachNarrowRow(SqlFragment.of(query), row -> {
            List<@Nullable Object> values = new ArrayList<>();
            for (ColumnType type : types) {
                values.add(Sql.read(row, values.size() + 1, type));
            }
            rows.accept(values);
        });
    }
}
