package dev.hindsight.store.erasure;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Removes whole members from a dimension's tables, at every revision. Their surrogate keys then resolve to the unknown member. */
public record MemberRemoval(DimensionTables tables, long revision) {

    /** Removes members and keeps nothing of their business keys, so that they may come back. */
    public void removeWithoutTrace(List<MemberKey> members) {
        remove(members, member -> null);
    }

    /** Removes members that are not erased yet, and keeps the hashes of their business keys, so that later loads leave them out. */
    public void removeAndKeepOut(List<MemberKey> members) {
        remove(members, new KeyHashes(tables.dimensionId())::of);
        new KeptOut(tables, members).addMembers();
    }

    private void remove(List<MemberKey> members, Function<MemberKey, byte @Nullable []> keyHash) {
        var keys = new ErasedKeys(tables);
        for (byte[][] ofShard : tables.byShard(members)) {
            // An imported key may have been retired from the start, and must still resolve.
            keys.addOfMembers(
                    SqlFragment.format(
                            """
                    with version as (delete from %2$s where member_key = any (%5$s) returning member_key, surrogate_key, written_revision),
                         past as (delete from %3$s where member_key = any (%5$s)
                                  returning member_key, surrogate_key, written_revision, replaced_revision),
                         retired as (delete from %4$s where member_key = any (%5$s) returning member_key, surrogate_key, retired_revision)
                    select member_key, surrogate_key, written_revision, max(replaced_revision)
                    from (select *, %1$s as replaced_revision from version
                          union all select * from past
                          union all select *, retired_revision from retired) span
                    group by member_key, surrogate_key, written_revision
                    """,
                            revision, tables.version(), tables.past(), tables.retired(), SqlFragment.value(ofShard)),
                    keyHash,
                    revision);
        }
        Stream.of(tables.journal(), tables.overwrites())
                .forEach(table -> tables.update(
                        members,
                        some -> SqlFragment.format("delete from %s where member_key = any (%s)", table, some)));
    }
}
