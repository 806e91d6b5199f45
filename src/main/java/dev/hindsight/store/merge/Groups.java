package dev.hindsight.store.merge;

import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.history.merge.MergeRow;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.StoredVersions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A dimension's merges and groups at one revision, whatever is committed meanwhile. Not for several threads at once. */
public final class Groups {

    /** A merge that counts, with the row that made it. */
    public record Listed(MergeRow row, MemberKey survivor, long loadId) {}

    private static final int MEMBERS_AT_A_TIME = 10_000;
    private static final int REMEMBERED_SPANS = 200_000;

    private final DimensionTables tables;
    private final long revision;
    private final String merges;
    private final Map<MemberKey, GroupTimeline> timelines = new HashMap<>();
    private long rememberedSpans;

    public Groups(DimensionTables tables, long revision) {
        this.tables = tables;
        this.revision = revision;
        merges = at(Long.toString(revision), tables);
    }

    /** The merges that count at a revision, which is given as SQL, as something to select from. */
    public static String at(String revision, DimensionTables tables) {
        return """
                (select member_key, survivor_key from hindsight.merge
                 where dimension_id = %1$d and written_revision <= %2$s and replaced_revision > %2$s and not is_ignored)
                """.formatted(tables.dimensionId(), revision);
    }

    /** The merged members after this one, in key order: all, or those of one survivor. */
    public List<Listed> after(MemberKey member, int limit, Optional<MemberKey> survivor) {
        return tables.list(
                SqlFragment.format(
                        """
                        select member_key, last.*, survivor_key,
                               (select id from hindsight.load where dimension_id = %s and journaled and revision = last.arrival)
                        from (select * from %s merged where member_key > %s and %s order by member_key limit %s) page, %s last
                        order by member_key
                        """,
                        tables.dimensionId(),
                        merges,
                        SqlFragment.value(member.bytes()),
                        survivor.map(key -> SqlFragment.of("survivor_key = ?", key.bytes()))
                                .orElse(SqlFragment.ALWAYS),
                        limit,
                        MergeRows.lastRowOf("page.member_key", tables.dimensionId(), revision)),
                (row, number) -> new Listed(MergeRows.read(row), new MemberKey(row.getBytes(5)), row.getLong(6)));
    }

    public MemberKey survivorOf(MemberKey member) {
        return survivorsOf(List.of(member)).getOrDefault(member, member);
    }

    /** The survivor of each of these members that is in a group with others, the survivors themselves included. */
    public Map<MemberKey, MemberKey> survivorsOf(Collection<MemberKey> members) {
        Map<MemberKey, MemberKey> survivors = new HashMap<>();
        tables.forEachNarrowRow(
                SqlFragment.format("""
                select wanted, survivor_key from unnest(%1$s::bytea[]) wanted, lateral (
                    select survivor_key from %2$s merged where member_key = wanted and survivor_key <> wanted
                    union all select survivor_key from %2$s merged where survivor_key = wanted and member_key <> wanted
                    limit 1) found
                """, SqlFragment.keys(members), merges),
                row -> survivors.put(new MemberKey(row.getBytes(1)), new MemberKey(row.getBytes(2))));
        return survivors;
    }

    /** The members of each survivor's group, in the order in which a lookup tries them. */
    public Map<MemberKey, List<MemberKey>> membersOf(Collection<MemberKey> survivors) {
        Map<MemberKey, List<MemberKey>> groups = new HashMap<>();
        survivors.forEach(survivor -> groups.put(survivor, new ArrayList<>(List.of(survivor))));
        forMergedInto(
                survivors,
                (member, survivor) ->
                        Objects.requireNonNull(groups.get(survivor)).add(member));
        groups.forEach((survivor, members) -> members.sort(GroupTimeline.orderOfMembers(survivor)));
        return groups;
    }

    /** Hands over each other member of these survivors' groups, with its survivor. */
    public void forMergedInto(Collection<MemberKey> survivors, BiConsumer<MemberKey, MemberKey> taker) {
        forEach(
                SqlFragment.format(
                        "select member_key, survivor_key from %s merged where survivor_key = any (%s) and member_key <> survivor_key",
                        merges, SqlFragment.keys(survivors)),
                taker);
    }

    /** Hands over each member whose merge has changed since an earlier revision, with its survivor then, and again with its survivor now. */
    public void forChangedSince(long since, BiConsumer<MemberKey, MemberKey> taker) {
        forEach(SqlFragment.format("""
                select member_key, survivor_key from hindsight.merge
                where dimension_id = %1$s and replaced_revision between %2$s + 1 and %3$s and written_revision + 0 <= %2$s
                union all
                select member_key, survivor_key from hindsight.merge
                where dimension_id = %1$s and written_revision between %2$s + 1 and %3$s and replaced_revision + 0 > %3$s
                """, tables.dimensionId(), since, revision), taker);
    }

    private void forEach(SqlFragment pairs, BiConsumer<MemberKey, MemberKey> taker) {
        tables.forEachNarrowRow(
                pairs, row -> taker.accept(new MemberKey(row.getBytes(1)), new MemberKey(row.getBytes(2))));
    }

    /** The key of each survivor's last version that has started by a time, or else of its first. One with no version is left out. */
    public Map<MemberKey, SurrogateKey> latestOf(Collection<MemberKey> survivors, Tick time) {
        String versions = new StoredVersions(
                        tables, List.of("member_key", "surrogate_key", "valid_from", "version_number"))
                .at(revision);
        Map<MemberKey, SurrogateKey> latest = new HashMap<>();
        tables.forEachRow(
                survivors,
                keys -> SqlFragment.format("""
                        select distinct on (member_key) member_key, surrogate_key from %s version
                        where member_key = any (%s) and (valid_from <= %s or version_number = 1)
                        order by member_key desc, valid_from desc
                        """, versions, keys, SqlFragment.value(time, tables.scale())),
                row -> latest.put(new MemberKey(row.getBytes(1)), new SurrogateKey(row.getLong(2))));
        return latest;
    }

    /** What a lookup finds in each survivor's group. The last ones are remembered, since a large group is slow to read. */
    public Map<MemberKey, GroupTimeline> timelinesOf(Collection<MemberKey> survivors) {
        if (rememberedSpans > REMEMBERED_SPANS) {
            timelines.keySet().retainAll(Set.copyOf(survivors));
            rememberedSpans = 0;
        }
        List<MemberKey> unread = survivors.stream()
                .filter(survivor -> !timelines.containsKey(survivor))
                .toList();
        if (!unread.isEmpty()) {
            Map<MemberKey, GroupTimeline> timelineOfMember = new LinkedHashMap<>();
            membersOf(unread)
                    .forEach((survivor, members) -> members.forEach(member -> timelineOfMember.put(
                            member, timelines.computeIfAbsent(survivor, any -> new GroupTimeline()))));
            rememberedSpans += fill(timelineOfMember);
        }
        return survivors.stream()
                .distinct()
                .collect(Collectors.toMap(
                        Function.identity(), survivor -> Objects.requireNonNull(timelines.get(survivor))));
    }

    /** Each member's own versions, with no regard to its group. */
    public Map<MemberKey, GroupTimeline> ownTimelinesOf(Collection<MemberKey> members) {
        Map<MemberKey, GroupTimeline> own = new HashMap<>();
        members.forEach(member -> own.put(member, new GroupTimeline()));
        fill(own);
        return own;
    }

    /** Reads {@code member_key, surrogate_key, valid_from, valid_to} from a row's first columns. */
    public static VersionSpan readSpan(ResultSet row, TimeScale scale) throws SQLException {
        return new VersionSpan(
                new MemberKey(row.getBytes(1)),
                new SurrogateKey(row.getLong(2)),
                Objects.requireNonNull(Sql.readTick(row, 3, scale)),
                Objects.requireNonNull(Sql.readTick(row, 4, scale)));
    }

    /** Adds each member's versions to its timeline, in the map's order, and counts them. */
    private long fill(Map<MemberKey, GroupTimeline> timelineOfMember) {
        String versions = new StoredVersions(tables, List.of("member_key", "surrogate_key", "valid_from", "valid_to"))
                .at(revision);
        List<MemberKey> all = List.copyOf(timelineOfMember.keySet());
        long count = 0;
        for (int from = 0; from < all.size(); from += MEMBERS_AT_A_TIME) {
            Map<MemberKey, List<VersionSpan>> spans = new LinkedHashMap<>();
            all.subList(from, Math.min(all.size(), from + MEMBERS_AT_A_TIME))
                    .forEach(member -> spans.put(member, new ArrayList<>(2)));
            tables.forEachRow(
                    spans.keySet(),
                    keys -> SqlFragment.format("select * from %s version where member_key = any (%s)", versions, keys),
                    row -> {
                        VersionSpan span = readSpan(row, tables.scale());
                        Objects.requireNonNull(spans.get(span.member())).add(span);
                    });
            spans.forEach((member, own) -> own.forEach(Objects.requireNonNull(timelineOfMember.get(member))::add));
            count += spans.values().stream().mapToLong(List::size).sum();
        }
        return count;
    }
}
