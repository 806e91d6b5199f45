package dev.hindsight.store.revision;

import dev.hindsight.history.keys.Rekeys;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.KeyOwners;
import dev.hindsight.store.version.ShownVersions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the version rows of one revision, whatever is committed meanwhile. No connection is held between calls. */
public final class VersionsAtRevision {

    private static final String KEY_ORDER = "member_key, valid_from";
    private static final int WINDOW_GROWTH = 4;
    private static final int MAX_WINDOW = 1 << 20;

    /** The spans of a window's rows are all in memory at once. */
    private static final int MAX_SPANS_WINDOW = 1 << 14;

    private final DimensionTables tables;

    private final ShownVersions shown;
    private final ShownVersions shownOfMember;
    private final long revision;
    private final long latestRevision;
    private final Tuning tuning;
    /** The members that changed since each revision, kept for the later slices of an export. */
    private final Map<Long, Optional<NavigableSet<MemberKey>>> changedMembers = new HashMap<>();

    /** @param latestRevision the dimension's revision when it was last looked at */
    public VersionsAtRevision(DimensionTables tables, long revision, long latestRevision, Tuning tuning) {
        this.tables = tables;
        this.shown = new ShownVersions(tables);
        this.shownOfMember = ShownVersions.ofNamedMembers(tables);
        this.revision = revision;
        this.latestRevision = latestRevision;
        this.tuning = tuning;
    }

    /** The rows that meet a condition, in key order, and within a member in time order. */
    public RowBatch page(SqlFragment condition, VersionCursor after, int limit) {
        SqlFragment rest = condition.and(after(after));
        return ifLatest(shown, rest, KEY_ORDER, limit)
                .orElseGet(() -> throughWindows(shown.at(revision), rest, KEY_ORDER, after.member(), limit));
    }

    /** A {@link #page} for a condition that names its members, and so needs no window. */
    public RowBatch pageOfMember(SqlFragment condition, VersionCursor after, int limit) {
        return ofMember(condition.and(after(after)), KEY_ORDER, limit);
    }

    /** Searches backwards, since a member's version at a time is its last to have started by then. */
    public Optional<VersionRow> last(SqlFragment ofMember) {
        return ofMember(ofMember, "valid_from desc", 1).rows().stream().findFirst();
    }

    public Optional<VersionRow> withKey(SurrogateKey key) {
        return Optional.ofNullable(new KeyOwners(tables).of(List.of(key)).get(key))
                .flatMap(member ->
                        last(SqlFragment.member(member).and(SqlFragment.of("surrogate_key = ?", key.value()))));
    }

    /** The rows that stood at an earlier revision or at this one, but not at both: by member, key and revision. */
    public RowBatch changedSince(long since, MemberKey afterMember, SurrogateKey afterKey, int limit) {
        String changed = shown.changedBetween(since, revision);
        SqlFragment rest = SqlFragment.format(
                "member_key >= %1$s and (member_key, surrogate_key) > (%1$s, %2$s)",
                SqlFragment.value(afterMember.bytes()), SqlFragment.value(afterKey.value()));
        String order = "member_key, surrogate_key, written_revision";
        return changedMembers(since, limit)
                .map(members -> amongMembers(members.tailSet(afterMember, true), changed, rest, order, limit))
                .orElseGet(() -> throughWindows(changed, rest, order, afterMember, limit));
    }

    private RowBatch amongMembers(
            Collection<MemberKey> members, String source, SqlFragment condition, String order, int limit) {
        RowBatch batch = newBatch(limit);
        for (Iterator<MemberKey> next = members.iterator(); next.hasNext() && !batch.hasMore(); ) {
            List<MemberKey> some = new ArrayList<>();
            while (next.hasNext() && some.size() < batch.wanted()) {
                some.add(next.next());
            }
            fill(batch, source, SqlFragment.members(some).and(condition), order);
        }
        return batch;
    }

    /**
     * Hands over the spans of the rows that came, changed or went since an earlier revision, a member at a time and in key
     * order, for as long as more are wanted. A forgotten key has every span that it may have had from the horizon on.
     */
    public void forSpansSince(
            long since, MemberKey after, int pageRows, BiPredicate<MemberKey, List<Rekeys.Span>> taker) {
        var spans = new SpansSince(tables, since, revision);
        Optional<ForgottenKeys> forgotten = ForgottenKeys.between(tables, since, revision);
        Optional<NavigableSet<MemberKey>> changed = changedMembers(since, pageRows);
        MemberKey start = after;
        for (int size = tuning.pageWindow(); start != null; size = Math.min(size * WINDOW_GROWTH, MAX_SPANS_WINDOW)) {
            SqlFragment window;
            if (changed.isPresent()) {
                List<MemberKey> some =
                        changed.get().tailSet(start, false).stream().limit(size).toList();
                if (some.isEmpty()) {
                    return;
                }
                window = SqlFragment.members(some);
                start = some.get(some.size() - 1);
            } else {
                window = above(start);
                start = windowEnd(start, size);
                window = start == null ? window : window.and(upTo(start));
            }
            SortedMap<MemberKey, List<Rekeys.Span>> found = spans.of(window);
            if (forgotten.isPresent()) {
                forgotten.get().addSpans(window, found);
            }
            if (!found.entrySet().stream().allMatch(own -> taker.test(own.getKey(), own.getValue()))) {
                return;
            }
        }
    }

    /** Whether this very revision added, changed or removed a version of the member. */
    public boolean changed(MemberKey member) {
        return !new SpansSince(tables, revision - 1, revision)
                .of(SqlFragment.member(member))
                .isEmpty();
    }

    private Optional<NavigableSet<MemberKey>> changedMembers(long since, int pageRows) {
        return changedMembers.computeIfAbsent(since, any -> ChangedMembers.since(tables, since, revision, pageRows));
    }

    private static SqlFragment above(MemberKey member) {
        return SqlFragment.of("member_key > ?", member.bytes());
    }

    private static SqlFragment upTo(MemberKey member) {
        return SqlFragment.of("member_key <= ?", member.bytes());
    }

    private RowBatch ofMember(SqlFragment condition, String order, int limit) {
        return ifLatest(shownOfMember, condition, order, limit)
                .orElseGet(() -> fill(newBatch(limit), shownOfMember.at(revision), condition, order));
    }

    /** Reads the latest revision without the past. Gives nothing for an older one, or if a load commits just then. */
    private Optional<RowBatch> ifLatest(ShownVersions versions, SqlFragment condition, String order, int limit) {
        if (revision != latestRevision) {
            return Optional.empty();
        }
        // Later rows would be thrown away, and may be wider than any that this reader has made room for.
        RowBatch batch = fill(
                newBatch(limit),
                versions.latest(),
                condition.and(SqlFragment.of("written_revision + 0 <= ?", revision)),
                order);
        return tables.exists(SqlFragment.of(
                        "select from hindsight.dimension where id = ? and revision = ?",
                        tables.dimensionId(),
                        revision))
                ? Optional.of(batch)
                : Optional.empty();
    }

    /**
     * The wanted rows are partly in the version table and partly in the past. Either may hold hardly any of them, and a
     * plain limit would then read that table to its end for every page. So both are read up to one key, and that window
     * widens.
     */
    private RowBatch throughWindows(String source, SqlFragment condition, String order, MemberKey from, int limit) {
        RowBatch batch = newBatch(limit);
        SqlFragment lower = SqlFragment.ALWAYS;
        MemberKey start = from;
        for (int size = tuning.pageWindow(); !batch.hasMore(); size = Math.min(size * WINDOW_GROWTH, MAX_WINDOW)) {
            MemberKey end = windowEnd(start, size);
            if (end == null) {
                return fill(batch, source, condition.and(lower), order);
            }
            fill(batch, source, condition.and(lower).and(upTo(end)), order);
            start = end;
            lower = above(end);
        }
        return batch;
    }

    /** The key by which either table has so many more rows, or null if neither has. */
    private @Nullable MemberKey windowEnd(MemberKey start, int size) {
        return Stream.of(tables.version(), tables.past())
                .map(table -> SqlFragment.format(
                        "select member_key from %s where %s order by member_key offset %s limit 1",
                        table, above(start), size))
                .flatMap(query -> tables.list(query, (row, number) -> new MemberKey(row.getBytes(1))).stream())
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private SqlFragment after(VersionCursor cursor) {
        return cursor.equals(VersionCursor.START)
                ? SqlFragment.ALWAYS
                : SqlFragment.format(
                        "member_key >= %1$s and (member_key, valid_from) > (%1$s, %2$s)",
                        SqlFragment.value(cursor.member().bytes()),
                        SqlFragment.value(cursor.validFrom(), tables.scale()));
    }

    private RowBatch newBatch(int limit) {
        return new RowBatch(limit, tuning.pageBytes().toBytes());
    }

    private RowBatch fill(RowBatch batch, String source, SqlFragment condition, String order) {
        SqlFragment query = SqlFragment.format(
                "select %s from %s version where %s order by %s limit %s",
                tables.layout().selectList(), source, condition, order, batch.wanted());
        tables.takeRows(query, batch.wanted(), row -> batch.take(row, tables.layout()));
        return batch;
    }
}
