package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds out which columns of a new definition are the stored ones, by their names and by {@code renamedFrom}. */
final class ColumnIds {

    private ColumnIds() {}

    static List<Column> assign(List<Column> wanted, @Nullable Dimension dimension) {
        Map<String, Column> unclaimed = new HashMap<>();
        if (dimension != null) {
            dimension.definition().columns().forEach(column -> unclaimed.put(column.name(), column));
        }
        @Nullable Column[] stored = new Column[wanted.size()];
        // Those that keep their names go first, so that a rename that was left in cannot take their place.
        for (int index = 0; index < stored.length; index++) {
            Column column = wanted.get(index);
            Column namesake = unclaimed.get(column.name());
            if (namesake != null
                    && (column.renamedFrom() == null || column.renamedFrom().equals(namesake.renamedFrom()))) {
                stored[index] = unclaimed.remove(column.name());
            }
        }
        for (Function<Column, @Nullable String> name :
                List.<Function<Column, @Nullable String>>of(Column::renamedFrom, Column::name)) {
            for (int index = 0; index < stored.length; index++) {
                stored[index] = stored[index] == null ? unclaimed.remove(name.apply(wanted.get(index))) : stored[index];
            }
        }
        int lastId = dimension == null ? 0 : dimension.lastColumnId();
        List<Column> columns = new ArrayList<>();
        for (Column column : wanted) {
            Column was = stored[columns.size()];
            columns.add(new Column(
                    was == null ? ++lastId : was.id(),
                    column.name(),
                    column.type(),
                    column.scdType(),
                    column.backfill(),
                    column.aliases(),
                    column.description(),
                    was != null && was.name().equals(column.name()) ? was.renamedFrom() : column.renamedFrom()));
        }
        return columns;
    }
}
