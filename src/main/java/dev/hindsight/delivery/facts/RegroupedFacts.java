package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.delivery.jdbc.SentRows;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.merge.Groups;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the facts whose lookups may have changed by way of another member: those of every group that a member has joined or left,
 * and of every group in which a member's versions have moved, from the first time at which they differ.
 */
final class RegroupedFacts {

    private static final int AT_A_TIME = 1000;
    private static final int CHANGED_ROWS = 10_000;
    private static final Tick ALWAYS = Tick.of(LocalDate.of(1, 1, 1));

    private final KeysTable keys;
    private final FactDialect dialect;
    private final String members;

    private RegroupedFacts(KeysTable keys, String members) {
        this.keys = keys;
        this.dialect = keys.dialect();
        this.members = members;
    }

    /** Sends the members of such groups to the target's database, if there are any since an earlier revision. */
    static Optional<RegroupedFacts> since(long since, KeysTable keys) {
        DimensionAtRevision reading = keys.rows().reading();
        try (var changed = new ExternalSorter(reading.tuning());
                var survivors = new ExternalSorter(reading.tuning())) {
            Groups groups = reading.groups();
            groups.forChangedSince(since, (member, survivor) -> {
                changed.add(member);
                changed.add(survivor);
            });
            MemberCursor members = changed.sorted();
            while (members.peek() != null) {
                List<MemberKey> some = members.nextMembers(AT_A_TIME);
                Map<MemberKey, MemberKey> found = groups.survivorsOf(some);
                some.forEach(member -> survivors.add(dated(found.getOrDefault(member, member), ALWAYS)));
            }
            addMovedGroups(reading, since, survivors);
            return survivors.size() == 0
                    ? Optional.empty()
                    : Optional.of(new RegroupedFacts(keys, send(keys, survivors.sorted())));
        }
    }

    /** The facts of one listing. The changes must have been written, since {@code by} takes the members' values from the table. */
    List<FactScope> scopes(KeyedFacts facts) {
        List<RelationColumn> key = keys.businessKey();
        Function<RelationColumn, String> sent = column -> dialect.received("sent." + column.identity(), column.type());
        String query = "select %s, differs_from from %s sent"
                .formatted(facts.asMemberFields(part -> sent.apply(part.column())), members);
        if (facts.mayBeAmbiguous()) {
            String versions = "select %s, sent.differs_from from %s sent join %s version on %s"
                    .formatted(
                            facts.asMemberFields(part -> keys.of("version", part.column())),
                            members,
                            keys.name(),
                            key.stream()
                                    .map(column -> dialect.same(keys.of("version", column), sent.apply(column)))
                                    .collect(Collectors.joining(" and ")));
            query = "select %1$s, min(differs_from) as differs_from from (%2$s) shown group by %1$s"
                    .formatted(FactDialect.Field.names(facts.memberFields()), versions);
        }
        dialect.execute(dialect.planning(/* byIndex= */ true));
        ScratchTable values = ScratchTable.create(dialect, "hindsight_regrouped", query, facts.memberFields());
        dialect.execute(dialect.planning(/* byIndex= */ false));
        return FactScope.joinedTo(values, "true", facts);
    }

    private static void addMovedGroups(DimensionAtRevision reading, long since, ExternalSorter survivors) {
        Groups now = reading.groups();
        Groups then = reading.at(since).groups();
        try (var changed = ExternalSorter.forOrderedInput()) {
            reading.versions().forSpansSince(since, MemberKey.LOWEST, CHANGED_ROWS, (member, spans) -> {
                changed.add(member);
                return true;
            });
            MemberCursor members = changed.sorted();
            while (members.peek() != null) {
                List<MemberKey> some = members.nextMembers(AT_A_TIME);
                Map<MemberKey, MemberKey> grouped = now.survivorsOf(some);
                Map<MemberKey, GroupTimeline> before = then.ownTimelinesOf(grouped.keySet());
                now.ownTimelinesOf(grouped.keySet())
                        .forEach((member, after) -> firstDifference(Objects.requireNonNull(before.get(member)), after)
                                .ifPresent(time ->
                                        survivors.add(dated(Objects.requireNonNull(grouped.get(member)), time))));
            }
        }
    }

    /**
     * A lookup's answer changes only where a span starts or ends. But the keys of a member that had no versions resolve again, which gives
     * facts of any time their group.
     */
    private static Optional<Tick> firstDifference(GroupTimeline before, GroupTimeline after) {
        return Stream.concat(before.spans().stream(), after.spans().stream())
                .flatMap(span -> Stream.of(span.from(), span.to()))
                .filter(time -> !before.at(time)
                        .map(VersionSpan::key)
                        .equals(after.at(time).map(VersionSpan::key)))
                .min(Comparator.naturalOrder())
                .map(time -> before.spans().isEmpty() ? ALWAYS : time);
    }

    private static String send(KeysTable keys, MemberCursor survivors) {
        List<SentRows.Field> fields = new ArrayList<>(List.of(
                new SentRows.Field("line", ColumnType.INTEGER),
                new SentRows.Field("differs_from", keys.scale().validityType())));
        keys.businessKey().forEach(column -> fields.add(new SentRows.Field(column.identity(), column.type())));
        var codec = new KeyCodec(keys.definition());
        var lines = new AtomicLong();
        Groups groups = keys.rows().reading().groups();
        try (var rows = new SentRows(keys.dialect().session(), "members", fields, "line")) {
            forPages(
                    survivors,
                    page -> groups.membersOf(page.keySet()).forEach((survivor, group) -> {
                        Object time = keys.scale().show(Objects.requireNonNull(page.get(survivor)));
                        for (MemberKey member : group) {
                            List<@Nullable Object> row = new ArrayList<>(List.of(lines.incrementAndGet(), time));
                            row.addAll(codec.decode(member));
                            rows.add(row.toArray());
                        }
                    }));
            return rows.finish();
        }
    }

    private static MemberRecord dated(MemberKey member, Tick time) {
        return new MemberRecord(member, new ByteWriter().varint(time.micros()).drain());
    }

    /** Hands over each member once, with the earliest time of its records. */
    private static void forPages(MemberCursor records, Consumer<Map<MemberKey, Tick>> pages) {
        while (records.peek() != null) {
            Map<MemberKey, Tick> page = new HashMap<>();
            for (MemberKey member; page.size() < AT_A_TIME && (member = records.peek()) != null; ) {
                for (byte[] time; (time = records.next(member)) != null; ) {
                    page.merge(member, new Tick(new ByteReader(time).varint()), Tick::earlier);
                }
            }
            pages.accept(page);
        }
    }
}
