package dev.hindsight.store;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Finds members by what is stored of them. A member may be handed over more than once, and in any order. */
public final class StoredMembers {

    private final DimensionTables tables;

    public StoredMembers(DimensionTables tables) {
        this.tables = tables;
    }

    /** Every member that has an entry or a version. */
    public void forAll(Consumer<MemberKey> members) {
        keys(SqlFragment.format("select distinct member_key from %s", tables.journal()), members);
        forThoseWithVersions(members);
    }

    public void forThoseWithVersions(Consumer<MemberKey> members) {
        keys(SqlFragment.format("select distinct member_key from %s", tables.version()), members);
    }

    public void forThoseOfFeed(Feed feed, Consumer<MemberKey> members) {
        keys(
                SqlFragment.format(
                        "select distinct member_key from %s where feed_id = %s", tables.journal(), feed.id()),
                members);
    }

    /** The member of each entry of these loads. */
    public void forThoseOfLoads(List<Long> arrivals, Consumer<MemberKey> members) {
        if (!arrivals.isEmpty()) {
            keys(
                    SqlFragment.format(
                            "select member_key from %s where arrival = any (%s)",
                            tables.journal(), SqlFragment.array(arrivals)),
                    members);
        }
    }

    /** The member of each row of these loads whose time is in the range, ends included. */
    public void forThoseObserved(List<Long> arrivals, Instant from, Instant to, Consumer<MemberKey> members) {
        if (!arrivals.isEmpty()) {
            keys(
                    SqlFragment.format(
                            "select member_key from %s where arrival = any (%s) and observed_at between %s and %s",
                            tables.journal(),
                            SqlFragment.array(arrivals),
                            SqlFragment.value(Sql.parameter(from)),
                            SqlFragment.value(Sql.parameter(to))),
                    members);
        }
    }

    /** Those whose last version was deleted before one tick, and by another. */
    public void forThoseDeleted(Tick before, Tick by, Consumer<MemberKey> members) {
        keys(
                SqlFragment.format(
                        """
                select member_key from %1$s last where deleted_at < %2$s and deleted_at <= %3$s
                  and not exists (select from %1$s where member_key = last.member_key and valid_from > last.valid_from)
                """,
                        tables.version(),
                        SqlFragment.value(before, tables.scale()),
                        SqlFragment.value(by, tables.scale())),
                members);
    }

    public void forThoseLiving(Instant time, TimeScale scale, Consumer<MemberKey> members) {
        keys(
                SqlFragment.format(
                        "select member_key from %s where %s", tables.version(), SqlFragment.livingAt(time, scale)),
                members);
    }

    /** The members, among these, that have an entry of one of these loads. The + 0 hides the index by which a whole load would be read. */
    public Set<MemberKey> inLoads(List<MemberKey> members, List<Long> arrivals) {
        return withEntry(members, SqlFragment.format("arrival + 0 = any (%s)", SqlFragment.array(arrivals)));
    }

    /** The members, among these, that have an entry which meets a condition. */
    public Set<MemberKey> withEntry(Collection<MemberKey> members, SqlFragment condition) {
        return having(tables.journal(), members, condition);
    }

    /** The members, among these, that have an entry of another feed. */
    public Set<MemberKey> inOtherFeeds(List<MemberKey> members, int feedId) {
        return withEntry(members, SqlFragment.of("feed_id not in (?, ?)", feedId, JournalEntry.NO_FEED));
    }

    /** Counts the members that live at a time, up to a limit. */
    public long countLiving(Instant time, TimeScale scale, long limit) {
        return tables.number(SqlFragment.format(
                "select count(*) from (select member_key from %s where %s order by member_key limit %s) living",
                tables.version(), SqlFragment.livingAt(time, scale), SqlFragment.value(limit)));
    }

    public long countLiving(List<MemberKey> members, Instant time, TimeScale scale) {
        return having(tables.version(), members, SqlFragment.livingAt(time, scale))
                .size();
    }

    /** The members, among these, that have a version that is not an inferred one. */
    public Set<MemberKey> real(Collection<MemberKey> members) {
        return having(tables.version(), members, SqlFragment.of("living_from is not null"));
    }

    /** The members, among these, that have any version. */
    public Set<MemberKey> withVersions(Collection<MemberKey> members) {
        return having(tables.version(), members, SqlFragment.ALWAYS);
    }

    /** The members, among these, that have a row in any table. */
    public Set<MemberKey> withAnyRow(Collection<MemberKey> members) {
        return tables.all().stream()
                .flatMap(table -> having(table, members, SqlFragment.ALWAYS).stream())
                .collect(Collectors.toSet());
    }

    public long countThoseWithVersions() {
        return tables.number(SqlFragment.format(
                "select count(*) from (select distinct member_key from %s) member", tables.version()));
    }

    private Set<MemberKey> having(String table, Collection<MemberKey> members, SqlFragment condition) {
        Set<MemberKey> found = new HashSet<>();
        tables.forEachRow(
                members,
                keys -> SqlFragment.format(
                        "select distinct member_key from %s where member_key = any (%s) and %s",
                        table, keys, condition),
                row -> found.add(new MemberKey(row.getBytes(1))));
        return found;
    }

    private void keys(SqlFragment query, Consumer<MemberKey> members) {
        tables.forEachNarrowRow(query, row -> members.accept(new MemberKey(row.getBytes(1))));
    }
}
