package dev.hindsight.store.erasure;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.ValueSearch;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The values that only old revisions show: those of past rows and replaced overwrites, and those of version rows that an
 * overwrite covers. Emptying them leaves the latest revision as it is.
 */
public record FormerValues(DimensionTables tables) {

    public void emptyAll(List<Cell> cells) {
        cells.forEach(cell -> empty(cell, SqlFragment.ALWAYS));
    }

    /** Empties a cell of some members wherever it has one of these values, and says whether it had any. */
    public boolean empty(Cell cell, List<MemberKey> members, Set<Object> values) {
        return !values.isEmpty()
                && tables.byShard(members).stream()
                                .mapToLong(keys -> empty(
                                        cell,
                                        SqlFragment.format(
                                                "member_key = any (%s) and %s",
                                                SqlFragment.value(keys),
                                                ValueSearch.isAmong(
                                                        cell, tables.scale().zone(), values.stream()))))
                                .sum()
                        > 0;
    }

    /** Hands over each value that a column of these members shows at any revision. */
    public void forShown(Column column, List<MemberKey> members, Consumer<Object> values) {
        // A value may be left only in a later version's previous one.
        for (Cell cell : tables.definition().cellsOf(List.of(column))) {
            String value = VersionLayout.valueOf(cell, tables.scale().zone());
            for (String table : List.of(tables.version(), tables.past(), tables.overwrites())) {
                tables.forEachRow(
                        members,
                        keys -> SqlFragment.format(
                                "select %1$s from %2$s where member_key = any (%3$s) and %1$s is not null",
                                value, table, keys),
                        row -> values.accept(Objects.requireNonNull(Sql.read(row, 1, cell.type()))));
            }
        }
    }

    private long empty(Cell cell, SqlFragment condition) {
        String isCovered = "exists (select from %s overwrite where member_key = stored.member_key and %s)"
                .formatted(tables.standingOverwrites(), ShownVersions.covers(cell));
        return empty(cell, tables.past(), condition)
                + empty(cell, tables.replacedOverwrites(), condition)
                + empty(cell, tables.version(), condition.and(SqlFragment.of(isCovered)));
    }

    private long empty(Cell cell, String table, SqlFragment condition) {
        return tables.update(SqlFragment.format(
                "update %s stored set %s where %s is not null and %s",
                table,
                VersionLayout.storedColumnsOf(cell)
                        .map(column -> column + " = null")
                        .collect(Collectors.joining(", ")),
                VersionLayout.valueOf(cell, tables.scale().zone()),
                condition));
    }
}
