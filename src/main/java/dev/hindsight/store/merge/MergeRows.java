package dev.hindsight.store.merge;

import dev.hindsight.history.merge.MergeRow;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The rows of a dimension's merge loads. A revert marks its rows, so that old revisions still find them. */
public record MergeRows(DimensionTables tables) {

    /** A lateral subquery for the last row that was active at a revision, of the member that {@code member} names in SQL. */
    static String lastRowOf(String member, long dimensionId, long revision) {
        return """
                lateral (select into_key, merged_at, arrival from hindsight.merge_row
                         where dimension_id = %1$d and member_key = %2$s
                           and arrival <= %3$d and coalesce(reverted_revision > %3$d, true)
                         order by merged_at desc, arrival desc limit 1)
                """.formatted(dimensionId, member, revision);
    }

    /** Reads {@code member_key, into_key, merged_at, arrival} from a row's first columns. */
    static MergeRow read(ResultSet row) throws SQLException {
        byte[] into = row.getBytes(2);
        return new MergeRow(
                new MemberKey(row.getBytes(1)),
                into == null ? null : new MemberKey(into),
                row.getObject(3, OffsetDateTime.class).toInstant(),
                row.getLong(4));
    }

    /** Stores rows. A load has at most one for a member and a time. */
    public void add(Iterator<MergeRow> rows) {
        var buffer = new CopyBuffer();
        while (rows.hasNext()) {
            MergeRow row = rows.next();
            buffer.row(5)
                    .bigint(tables.dimensionId())
                    .bytes(row.member().bytes())
                    .value(row.time())
                    .bigint(row.arrival());
            if (row.into() == null) {
                buffer.value(null);
            } else {
                buffer.bytes(row.into().bytes());
            }
            if (buffer.isFull() || !rows.hasNext()) {
                buffer.copyTo(
                        tables.jdbc(), "hindsight.merge_row (dimension_id, member_key, merged_at, arrival, into_key)");
            }
        }
    }

    /** The last active row of each of these members that has one, at a revision. */
    public Map<MemberKey, MergeRow> lastOf(Collection<MemberKey> members, long revision) {
        Map<MemberKey, MergeRow> rows = new HashMap<>();
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select wanted, last.* from unnest(%s::bytea[]) wanted, %s last",
                        SqlFragment.keys(members), lastRowOf("wanted", tables.dimensionId(), revision)),
                row -> {
                    MergeRow last = read(row);
                    rows.put(last.member(), last);
                });
        return rows;
    }

    /** Takes a load's rows out from a revision on, and hands over their members. */
    public void revert(long arrival, long revision, Consumer<MemberKey> members) {
        forMembers(
                SqlFragment.of(
                        "update hindsight.merge_row set reverted_revision = ? where dimension_id = ? and arrival = ? returning member_key",
                        revision,
                        tables.dimensionId(),
                        arrival),
                members);
    }

    /** Hands over every member that has been merged into another. */
    public void forAllMerged(Consumer<MemberKey> members) {
        forMembers(SqlFragment.format("""
                        select member_key from hindsight.merge_row where dimension_id = %1$s and into_key is not null
                        union select member_key from hindsight.merge where dimension_id = %1$s
                        """, tables.dimensionId()), members);
    }

    /** Hands over every member that a row names. */
    public void forAllNamed(Consumer<MemberKey> members) {
        forMembers(SqlFragment.format("""
                select member_key from hindsight.merge_row where dimension_id = %1$s
                union select into_key from hindsight.merge_row where dimension_id = %1$s and into_key is not null
                """, tables.dimensionId()), members);
    }

    /** Hands over the members that any row, active or not, merges into one of these. */
    public void forEverMergedInto(Collection<MemberKey> others, Consumer<MemberKey> members) {
        forMembers(
                SqlFragment.format(
                        "select distinct member_key from hindsight.merge_row where dimension_id = %s and into_key = any (%s)",
                        tables.dimensionId(), SqlFragment.keys(others)),
                members);
    }

    /** Hands over each of these members with each survivor that it had at any revision. */
    public void forSurvivorsEver(Collection<MemberKey> members, BiConsumer<MemberKey, MemberKey> pairs) {
        forPairs("member_key", "survivor_key", members, pairs);
    }

    /** Hands over each of these survivors with each member that its group had at any revision. */
    public void forGroupsEver(Collection<MemberKey> survivors, BiConsumer<MemberKey, MemberKey> pairs) {
        forPairs("survivor_key", "member_key", survivors, pairs);
    }

    /** Hands over every member that was in a group with one of these at any revision, and perhaps some that were not. */
    public void forEverGroupedWith(Collection<MemberKey> grouped, Consumer<MemberKey> members) {
        forMembers(SqlFragment.format("""
            with survivor as (
                select unnest(%1$s::bytea[]) as survivor_key
                union select survivor_key from hindsight.merge where dimension_id = %2$s and member_key = any (%1$s))
            select survivor_key from survivor
            union select member_key from survivor join hindsight.merge using (survivor_key) where dimension_id = %2$s
            """, SqlFragment.keys(grouped), tables.dimensionId()), members);
    }

    /** Hands over those of these members that any row, active or not, has on either side. */
    public void forNamed(Collection<MemberKey> wanted, Consumer<MemberKey> members) {
        forMembers(SqlFragment.format("""
                select member_key from hindsight.merge_row where dimension_id = %1$s and member_key = any (%2$s)
                union select into_key from hindsight.merge_row where dimension_id = %1$s and into_key = any (%2$s)
                """, tables.dimensionId(), SqlFragment.keys(wanted)), members);
    }

    /** Removes whatever names the members, at every revision, and hands over the members whose merges that may change. */
    public void erase(Collection<MemberKey> erased, Consumer<MemberKey> members) {
        String delete =
                "delete from hindsight.%1$s where dimension_id = %2$s and (member_key = any (%3$s) or into_key = any (%3$s)%4$s) returning member_key";
        SqlFragment keys = SqlFragment.keys(erased);
        forMembers(SqlFragment.format(delete, "merge_row", tables.dimensionId(), keys, ""), members);
        forMembers(
                SqlFragment.format(
                        delete,
                        "merge",
                        tables.dimensionId(),
                        keys,
                        SqlFragment.format(" or survivor_key = any (%s)", keys)),
                members);
    }

    /** Removes all of the dimension's merges, along with its tables. */
    public void drop() {
        Stream.of("merge_row", "merge")
                .forEach(table -> tables.update(SqlFragment.format(
                        "delete from hindsight.%s where dimension_id = %s", table, tables.dimensionId())));
    }

    private void forPairs(
            String from, String to, Collection<MemberKey> members, BiConsumer<MemberKey, MemberKey> pairs) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select distinct %1$s, %2$s from hindsight.merge where dimension_id = %3$s and %1$s = any (%4$s)",
                        from, to, tables.dimensionId(), SqlFragment.keys(members)),
                row -> pairs.accept(new MemberKey(row.getBytes(1)), new MemberKey(row.getBytes(2))));
    }

    private void forMembers(SqlFragment query, Consumer<MemberKey> members) {
        tables.forEachNarrowRow(query, row -> members.accept(new MemberKey(row.getBytes(1))));
    }
}
