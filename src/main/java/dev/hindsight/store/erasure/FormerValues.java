package dev.hindsight.store.erasure;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The values that only old revisions show: those of past rows and replaced overwrites, and those of version rows that an
 * overwrite covers. Emptying them leaves the latest revision as it is.
 */
public record FormerValues(DimensionTables tables) {

    private static final int CELLS_AT_ONCE = 50_000;

    public interface ValueTest {
        boolean test(MemberKey member, Cell cell, Object value);
    }

    public void emptyAll(List<Cell> cells) {
        for (String table : tablesWithFormerValues()) {
            for (Cell cell : cells) {
                var isFormer = SqlFragment.of(formerValueOf(cell, table) + " is not null");
                empty(table, Map.of(cell, isFormer), isFormer);
            }
        }
    }

    /** Empties each former value of some members that passes a test, and says whether any did. */
    public boolean empty(List<Cell> cells, Collection<MemberKey> members, ValueTest isToGo) {
        var anyWent = new AtomicBoolean();
        for (byte[][] ofShard : tables.byShard(members)) {
            var own = SqlFragment.format("member_key = any (%s)", SqlFragment.value(ofShard));
            for (String table : tablesWithFormerValues()) {
                // Rows are named by their places in one shard, which nothing else moves during a turn. So no value has
                // to be sent back.
                Map<Cell, List<String>> places = new HashMap<>();
                tables.takeRows(select(table, cells, own), Long.MAX_VALUE, row -> {
                    String place = row.getString("place");
                    allOf(row, cells, (member, cell, value) -> {
                        if (isToGo.test(member, cell, value)) {
                            places.computeIfAbsent(cell, any -> new ArrayList<>())
                                    .add(place);
                            anyWent.set(true);
                        }
                        return true;
                    });
                    if (places.values().stream().mapToInt(List::size).sum() >= CELLS_AT_ONCE) {
                        emptyPlaces(table, places, own);
                    }
                    return true;
                });
                emptyPlaces(table, places, own);
            }
        }
        return anyWent.get();
    }

    /** Hands over the members' former values for as long as the taker wants them, and says whether it took all. */
    public boolean takeAll(List<Cell> cells, Collection<MemberKey> members, ValueTest taker) {
        return tablesWithFormerValues().stream()
                .allMatch(table -> tables.takeRows(
                        members,
                        keys -> select(table, cells, SqlFragment.format("member_key = any (%s)", keys)),
                        row -> allOf(row, cells, taker)));
    }

    /** Hands over each value that these members have in a cell, former or not. */
    public void forStored(Cell cell, Collection<MemberKey> members, BiConsumer<MemberKey, Object> values) {
        for (String table : List.of(tables.version(), tables.past(), tables.overwrites())) {
            tables.forEachRow(
                    members,
                    keys -> SqlFragment.format(
                            "select member_key, %1$s from %2$s where member_key = any (%3$s) and %1$s is not null",
                            valueOf(cell), table, keys),
                    row -> values.accept(
                            new MemberKey(row.getBytes(1)), Objects.requireNonNull(Sql.read(row, 2, cell.type()))));
        }
    }

    /** Tests each value in a row that has a member's key and then these cells, until one fails. */
    public static boolean allOf(ResultSet row, List<Cell> cells, ValueTest test) throws SQLException {
        var member = new MemberKey(row.getBytes(1));
        for (int index = 0; index < cells.size(); index++) {
            Object value = Sql.read(row, 2 + index, cells.get(index).type());
            if (value != null && !test.test(member, cells.get(index), value)) {
                return false;
            }
        }
        return true;
    }

    private List<String> tablesWithFormerValues() {
        return tables.everSharedCells().isEmpty()
                ? List.of(tables.past())
                : List.of(tables.past(), tables.replacedOverwrites(), tables.version());
    }

    private SqlFragment select(String table, List<Cell> cells, SqlFragment own) {
        return SqlFragment.format(
                "select member_key, %s, ctid::text as place from %s stored where %s and %s",
                cells.stream().map(cell -> formerValueOf(cell, table)).collect(Collectors.joining(", ")),
                table,
                own,
                table.equals(tables.version()) ? isOverwrittenWhere("true") : "true");
    }

    private String formerValueOf(Cell cell, String table) {
        if (!table.equals(tables.version())) {
            return valueOf(cell);
        }
        return "case when %s then %s end"
                .formatted(
                        tables.everSharedCells().contains(cell)
                                ? isOverwrittenWhere(ShownVersions.covers(cell))
                                : "false",
                        valueOf(cell));
    }

    private String isOverwrittenWhere(String condition) {
        return "exists (select from %s overwrite where member_key = stored.member_key and %s)"
                .formatted(tables.standingOverwrites(), condition);
    }

    private void emptyPlaces(String table, Map<Cell, List<String>> places, SqlFragment own) {
        if (!places.isEmpty()) {
            Map<Cell, SqlFragment> conditions = new HashMap<>();
            places.forEach((cell, ofCell) -> conditions.put(cell, isAt(ofCell.stream())));
            empty(table, conditions, own.and(isAt(places.values().stream().flatMap(List::stream))));
            places.clear();
        }
    }

    private static SqlFragment isAt(Stream<String> places) {
        return SqlFragment.format(
                "ctid = any (%s::text[]::tid[])",
                SqlFragment.value(places.distinct().toArray(String[]::new)));
    }

    /** Empties all of a row's cells in one statement, since each statement writes the row anew, in another place. */
    private void empty(String table, Map<Cell, SqlFragment> conditions, SqlFragment rows) {
        SqlFragment assignments = conditions.entrySet().stream()
                .flatMap(cell -> VersionLayout.storedColumnsOf(cell.getKey())
                        .map(column -> SqlFragment.format(
                                "%1$s = case when %2$s then null else %1$s end", column, cell.getValue())))
                .reduce((one, other) -> SqlFragment.format("%s, %s", one, other))
                .orElseThrow();
        tables.update(SqlFragment.format("update %s stored set %s where %s", table, assignments, rows));
    }

    private String valueOf(Cell cell) {
        return VersionLayout.valueOf(cell, tables.scale().zone());
    }
}
