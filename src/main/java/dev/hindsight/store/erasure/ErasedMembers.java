package dev.hindsight.store.erasure;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The members that are erased now, and the erased columns of others, which later loads must leave out. Not for several threads at once. */
public final class ErasedMembers {

    private final KeyHashes hashes;
    private final Set<ByteBuffer> members = new HashSet<>();
    private final Map<ByteBuffer, Set<Integer>> columnIds = new HashMap<>();

    public ErasedMembers(DimensionTables tables) {
        hashes = new KeyHashes(tables.dimensionId());
        tables.forEachNarrowRow(SqlFragment.format("""
                        select key_hash, null::integer from hindsight.erased_member where dimension_id = %1$s
                        union all
                        select key_hash, column_id from hindsight.erased_column where dimension_id = %1$s
                        """, SqlFragment.value(tables.dimensionId())), row -> {
            var hash = ByteBuffer.wrap(row.getBytes(1));
            if (row.getObject(2) instanceof Integer columnId) {
                columnIds.computeIfAbsent(hash, any -> new HashSet<>()).add(columnId);
            } else {
                members.add(hash);
            }
        });
    }

    /** Whether nobody is erased, even in part. */
    public boolean isEmpty() {
        return members.isEmpty() && columnIds.isEmpty();
    }

    /** Whether the whole member is erased. */
    public boolean contains(MemberKey member) {
        return !members.isEmpty() && members.contains(ByteBuffer.wrap(hashes.of(member)));
    }

    public Set<Integer> erasedColumnIds(MemberKey member) {
        return columnIds.isEmpty() ? Set.of() : columnIds.getOrDefault(ByteBuffer.wrap(hashes.of(member)), Set.of());
    }
}
