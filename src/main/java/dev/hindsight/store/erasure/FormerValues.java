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
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * The values that only old revisions show: those of past rows and replaced overwrites, and those of version rows that an
 * overwrite covers. Emptying them leaves the latest revision as it is.
 */
public record FormerValues(DimensionTables tables) {

    private static final int ROWS_AT_ONCE = 50_000;

    /** The rows of a table, named {@code stored}, in which a cell has a former value. */
    private record Rows(String table, Cell cell, String condition) {}

    public void emptyAll(List<Cell> cells) {
        cells.forEach(cell -> rowsOf(cell).forEach(rows -> empty(rows, SqlFragment.ALWAYS)));
    }

    /** Empties a cell of some members wherever the member and the value pass a test, and says whether any did. */
    public boolean empty(Cell cell, Collection<MemberKey> members, BiPredicate<MemberKey, Object> isErased) {
        long emptied = 0;
        for (byte[][] ofShard : tables.byShard(members)) {
            var own = SqlFragment.format("member_key = any (%s)", SqlFragment.value(ofShard));
            for (Rows rows : rowsOf(cell)) {
                emptied += empty(rows, own, isErased);
            }
        }
        return emptied > 0;
    }

    /** Hands over each value that these members have in a cell, former or not. */
    public void forStored(Cell cell, Collection<MemberKey> members, BiConsumer<MemberKey, Object> values) {
        for (String table : List.of(tables.version(), tables.past(), tables.overwrites())) {
            tables.forEachRow(
                    members,
                    keys -> SqlFragment.format(
                            "select member_key, %1$s from %2$s where member_key = any (%3$s) and %1$s is not null",
                            valueOf(cell), table, keys),
                    row -> values.accept(new MemberKey(row.getBytes(1)), read(row, cell)));
        }
    }

    private List<Rows> rowsOf(Cell cell) {
        String hasAValue = valueOf(cell) + " is not null";
        String isCovered = "exists (select from %s overwrite where member_key = stored.member_key and %s)"
                .formatted(tables.standingOverwrites(), ShownVersions.covers(cell));
        return List.of(
                new Rows(tables.past(), cell, hasAValue),
                new Rows(tables.replacedOverwrites(), cell, hasAValue),
                new Rows(tables.version(), cell, hasAValue + " and " + isCovered));
    }

    /** Rows are named by their places in one shard, which nothing moves during a turn. So no value has to be sent back. */
    private long empty(Rows rows, SqlFragment own, BiPredicate<MemberKey, Object> isErased) {
        List<String> places = new ArrayList<>();
        var emptied = new AtomicLong();
        Runnable flush = () -> {
            var atPlaces = SqlFragment.format(
                    "ctid = any (%s::text[]::tid[])", SqlFragment.value(places.toArray(String[]::new)));
            emptied.addAndGet(places.isEmpty() ? 0 : empty(rows, own.and(atPlaces)));
            places.clear();
        };
        tables.takeRows(
                SqlFragment.format(
                        "select member_key, %s, ctid::text from %s stored where %s and %s",
                        valueOf(rows.cell()), rows.table(), rows.condition(), own),
                Long.MAX_VALUE,
                row -> {
                    if (isErased.test(new MemberKey(row.getBytes(1)), read(row, rows.cell()))) {
                        places.add(row.getString(3));
                    }
                    if (places.size() == ROWS_AT_ONCE) {
                        flush.run();
                    }
                    return true;
                });
        flush.run();
        return emptied.get();
    }

    private long empty(Rows rows, SqlFragment condition) {
        return tables.update(SqlFragment.format(
                "update %s stored set %s where %s and %s",
                rows.table(),
                VersionLayout.storedColumnsOf(rows.cell())
                        .map(column -> column + " = null")
                        .collect(Collectors.joining(", ")),
                rows.condition(),
                condition));
    }

    private String valueOf(Cell cell) {
        return VersionLayout.valueOf(cell, tables.scale().zone());
    }

    private static Object read(ResultSet row, Cell cell) throws SQLException {
        return Objects.requireNonNull(Sql.read(row, 2, cell.type()));
    }
}
