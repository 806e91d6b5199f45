package dev.hindsight.store.erasure;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The members that are erased now, and the erased columns of others, which later loads must leave out. It is for one turn, and not
 * for several threads at once.
 */
public final class ErasedMembers {

    private final ErasedHashes members;
    private final ErasedHashes columns;
    private final boolean hasMembers;
    private final boolean hasColumns;

    public ErasedMembers(DimensionTables tables) {
        members = ErasedHashes.ofMembers(tables);
        columns = ErasedHashes.ofColumns(tables);
        List<Boolean> hasAny = tables.list(
                        SqlFragment.format("select %s, %s", members.hasAny(), columns.hasAny()),
                        (row, number) -> List.of(row.getBoolean(1), row.getBoolean(2)))
                .get(0);
        hasMembers = hasAny.get(0);
        hasColumns = hasAny.get(1);
    }

    /** Whether nobody is erased, even in part. */
    public boolean isEmpty() {
        return !hasMembers && !hasColumns;
    }

    /** Looks up, all at once, the members that will be asked about next. It only saves time. */
    public void expect(Supplier<List<MemberKey>> next) {
        if (hasMembers) {
            members.expect(next);
        }
        if (hasColumns) {
            columns.expect(next);
        }
    }

    /** Whether the whole member is erased. */
    public boolean contains(MemberKey member) {
        return hasMembers && !members.columnIdsOf(member).isEmpty();
    }

    public Set<Integer> erasedColumnIds(MemberKey member) {
        return hasColumns ? columns.columnIdsOf(member) : Set.of();
    }
}
