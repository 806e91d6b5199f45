package dev.hindsight.store.revision;

import dev.hindsight.history.keys.Rekeys;
import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.merge.Groups;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The keys that were retired between two revisions, and whose past rows a horizon may have taken. A comparison of the two
 * revisions' rows does not show them.
 *
 * @param lastRevision the later revision, or the horizon's if that came first
 */
record ForgottenKeys(DimensionTables tables, long since, long revision, long lastRevision, Tick horizon) {

    /** Gives nothing unless the horizon has moved since the earlier revision. */
    static Optional<ForgottenKeys> between(DimensionTables tables, long since, long revision) {
        TimeScale scale = tables.scale();
        return tables
                .list(
                        SqlFragment.format(
                                "select horizon_revision, horizon from hindsight.dimension where id = %s and horizon_revision > %s",
                                tables.dimensionId(), since),
                        (row, number) -> new ForgottenKeys(
                                tables,
                                since,
                                revision,
                                Math.min(revision, row.getLong(1)),
                                scale.cut(scale.startOf(row.getObject(2, LocalDate.class)))))
                .stream()
                .findFirst();
    }

    /** A condition on the table of retired keys. */
    String areRetiredBetween() {
        return "retired_revision between %d and %d".formatted(since + 1, lastRevision);
    }

    /** A condition on {@code erased_version}. A key that was retired before its member went has a row that spans no revision. */
    String wereRetiredAndErased() {
        return "written_revision = replaced_revision and replaced_revision between %d and %d"
                .formatted(since + 1, lastRevision);
    }

    /** Those that may have had a version at the earlier revision, and have no row left to show it, in order. */
    List<SurrogateKey> perhapsHeld(long firstKey, int limit) {
        long lastIssued = tables.number(SqlFragment.format(
                "select coalesce(last_surrogate_key, %s) from hindsight.revision where dimension_id = %s and number = %s",
                Long.MAX_VALUE, tables.dimensionId(), since));
        return tables.list(
                SqlFragment.format(
                        """
                        select distinct surrogate_key from %1$s retired
                        where %3$s and surrogate_key between %4$s and %5$s and not exists (
                          select from %2$s where member_key = retired.member_key and surrogate_key = retired.surrogate_key
                            and written_revision <= %6$s and replaced_revision > %6$s)
                        order by surrogate_key limit %7$s
                        """, tables.retired(), tables.past(), areRetiredBetween(), firstKey, lastIssued, since, limit),
                (row, number) -> new SurrogateKey(row.getLong(1)));
    }

    /**
     * Adds to some members' changed spans those that their forgotten keys may have had from the horizon on. That is any time
     * which no version has held unchanged all along.
     */
    void addSpans(SqlFragment members, Map<MemberKey, List<Rekeys.Span>> changed) {
        Map<MemberKey, List<SurrogateKey>> forgotten = new HashMap<>();
        tables.forEachNarrowRow(
                SqlFragment.format(
                        """
                        select member_key, surrogate_key from %1$s retired
                        where %3$s and %4$s and (issued_from < %5$s or not exists (
                          select from %2$s where member_key = retired.member_key and surrogate_key = retired.surrogate_key
                            and replaced_revision = retired.retired_revision))
                        """,
                        tables.retired(),
                        tables.past(),
                        members,
                        areRetiredBetween(),
                        SqlFragment.value(horizon, tables.scale())),
                row -> forgotten
                        .computeIfAbsent(new MemberKey(row.getBytes(1)), any -> new ArrayList<>())
                        .add(new SurrogateKey(row.getLong(2))));
        Map<MemberKey, GroupTimeline> standing = new Groups(tables, revision).ownTimelinesOf(forgotten.keySet());
        forgotten.forEach((member, keys) -> {
            List<Rekeys.Span> spans = changed.computeIfAbsent(member, any -> new ArrayList<>());
            Set<SurrogateKey> moved = spans.stream().map(Rekeys.Span::key).collect(Collectors.toSet());
            Tick from = horizon;
            for (VersionSpan version :
                    Objects.requireNonNull(standing.get(member)).between(horizon, Tick.OPEN)) {
                if (!moved.contains(version.key())) {
                    add(keys, from, version.from(), spans);
                    from = version.to();
                }
            }
            add(keys, from, Tick.OPEN, spans);
        });
    }

    private static void add(List<SurrogateKey> keys, Tick from, Tick to, List<Rekeys.Span> spans) {
        if (from.isBefore(to)) {
            keys.forEach(key -> spans.add(new Rekeys.Span(key, from, to, /* stands= */ false)));
        }
    }
}
