package dev.hindsight.store.erasure;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of the catalog's two tables of what is erased, as a load asks it. It looks members up until that has cost as much as reading
 * the whole table would, and only then reads it. So the cost follows the load's size, however many members are erased.
 */
final class ErasedHashes {

    /** The id that stands for all of a member. No column has it. */
    private static final int WHOLE_MEMBER = 0;

    /** What a statement costs, and each hash that it looks up, in the time that it takes to read one row of the table. */
    private static final int STATEMENT_COST = 200;

    private static final int LOOKUP_COST = 10;

    /** A row takes 20 bytes of heap. A larger table is never read whole. */
    private static final int MAX_READ_ROWS = 2_000_000;

    private final DimensionTables tables;
    private final String rows;
    private final KeyHashes hashes;

    private Map<MemberKey, Set<Integer>> lookedUp = Map.of();
    private @Nullable SortedHashes all;
    private long spent;

    /** The table has been found to have more rows than this. */
    private long knownRows;

    private ErasedHashes(DimensionTables tables, String table, Object columnId) {
        this.tables = tables;
        rows = "(select key_hash, %s as column_id from hindsight.%s where dimension_id = %d) erased"
                .formatted(columnId, table, tables.dimensionId());
        hashes = new KeyHashes(tables.dimensionId());
    }

    static ErasedHashes ofMembers(DimensionTables tables) {
        return new ErasedHashes(tables, "erased_member", WHOLE_MEMBER);
    }

    static ErasedHashes ofColumns(DimensionTables tables) {
        return new ErasedHashes(tables, "erased_column", "column_id");
    }

    /** SQL for whether the table has any row of the dimension. */
    String hasAny() {
        return "exists (select from " + rows + ")";
    }

    Set<Integer> columnIdsOf(MemberKey member) {
        if (all == null && !lookedUp.containsKey(member)) {
            expect(() -> List.of(member));
        }
        return all != null ? all.columnIdsOf(hashes.of(member)) : Objects.requireNonNull(lookedUp.get(member));
    }

    void expect(Supplier<List<MemberKey>> members) {
        if (all == null) {
            List<MemberKey> wanted = members.get();
            spent += STATEMENT_COST + (long) LOOKUP_COST * wanted.size();
            all = readAllIfCheaper();
            lookedUp = all == null ? lookUp(wanted) : Map.of();
        }
    }

    /** The lateral join makes each an index lookup, whatever the table's statistics say. */
    private Map<MemberKey, Set<Integer>> lookUp(List<MemberKey> members) {
        Map<MemberKey, Set<Integer>> found = new HashMap<>();
        members.forEach(member -> found.put(member, new HashSet<>()));
        tables.forEachNarrowRow(
                SqlFragment.format("""
                        select place, column_id from unnest(%s::bytea[]) with ordinality wanted (hash, place),
                            lateral (select column_id from %s where key_hash = hash offset 0) found
                        """, hashes.arrayOf(members), rows),
                row -> Objects.requireNonNull(found.get(members.get(row.getInt(1) - 1)))
                        .add(row.getInt(2)));
        return found;
    }

    /** The rows are counted only as far as the lookups have paid for, and again once those have cost four times as much. */
    private @Nullable SortedHashes readAllIfCheaper() {
        if (spent < 4 * knownRows || knownRows == MAX_READ_ROWS) {
            return null;
        }
        knownRows = Math.min(spent, MAX_READ_ROWS);
        long count = tables.number(SqlFragment.format(
                "select count(*) from (select from %s order by key_hash limit %s) first", rows, knownRows + 1));
        if (count > knownRows) {
            return null;
        }
        var sorted = new SortedHashes((int) count);
        tables.forEachNarrowRow(
                SqlFragment.format("select key_hash, column_id from %s order by key_hash", rows),
                row -> sorted.add(row.getBytes(1), row.getInt(2)));
        return sorted;
    }
}
