package dev.hindsight.store.merge;

import dev.hindsight.history.merge.Merge;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.ShownVersions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each merged member's survivor as it stands in a turn. One that changes keeps its row for the revisions before. */
public record StandingMerges(DimensionTables tables) {

    /**
     * Some members, and all that lead to them.
     *
     * @param members of those, the ones that any merge names
     * @param merges as they are stored
     */
    public record Upstream(List<MemberKey> members, Map<MemberKey, Merge> merges) {}

    /** Gives nothing if there are more members than the limit. */
    public Optional<Upstream> upstreamOf(Collection<MemberKey> members, int limit) {
        var upstream = new Upstream(new ArrayList<>(), new HashMap<>());
        SqlFragment query = SqlFragment.format("""
                with recursive upstream (member) as (
                    select wanted from unnest(%1$s::bytea[]) wanted
                    where (select true from hindsight.merge_row where dimension_id = %2$s and member_key = wanted limit 1)
                       or (select true from hindsight.merge where %3$s and member_key = wanted)
                       or (select true from hindsight.merge where %3$s and into_key = wanted limit 1)
                    union
                    select merged.member_key from upstream, lateral (
                        select member_key from hindsight.merge where %3$s and into_key = member offset 0) merged)
                select member, stored.* from upstream left join lateral (
                    select into_key, survivor_key, is_ignored from hindsight.merge where %3$s and member_key = member limit 1) stored on true
                """, SqlFragment.keys(members), tables.dimensionId(), stands());
        boolean fits = tables.takeNarrowRows(query, row -> {
            var member = new MemberKey(row.getBytes(1));
            upstream.members().add(member);
            if (row.getBytes(2) != null) {
                upstream.merges()
                        .put(
                                member,
                                new Merge(
                                        new MemberKey(row.getBytes(2)),
                                        new MemberKey(row.getBytes(3)),
                                        row.getBoolean(4)));
            }
            return upstream.members().size() <= limit;
        });
        return fits ? Optional.of(upstream) : Optional.empty();
    }

    /** Gives these members the merges that the map has for them, or none, from a revision on. */
    public void replace(List<MemberKey> members, Map<MemberKey, Merge> merges, long revision) {
        if (members.isEmpty()) {
            return;
        }
        // A large load may come to a member twice, and nobody has seen what it wrote the first time.
        tables.update(SqlFragment.format("""
                with unseen as (delete from hindsight.merge where %1$s and %2$s and written_revision + 0 = %3$s)
                update hindsight.merge set replaced_revision = %3$s where %1$s and %2$s and written_revision + 0 < %3$s
                """, stands(), SqlFragment.members(members), revision));
        var buffer = new CopyBuffer();
        String table =
                "hindsight.merge (dimension_id, written_revision, replaced_revision, member_key, into_key, survivor_key, is_ignored)";
        for (MemberKey member : members) {
            Merge merge = merges.get(member);
            if (merge != null) {
                buffer.row(7)
                        .bigint(tables.dimensionId())
                        .bigint(revision)
                        .bigint(ShownVersions.NEVER)
                        .bytes(member.bytes())
                        .bytes(merge.into().bytes())
                        .bytes(merge.survivor().bytes())
                        .value(merge.isIgnored());
            }
            if (buffer.isFull()) {
                buffer.copyTo(tables.jdbc(), table);
            }
        }
        buffer.copyTo(tables.jdbc(), table);
    }

    private String stands() {
        return "dimension_id = %d and replaced_revision = %d".formatted(tables.dimensionId(), ShownVersions.NEVER);
    }
}
