package dev.hindsight.recompute.follow;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.follow.FirstVersions;
import dev.hindsight.history.follow.ParentTimeline;
import dev.hindsight.history.follow.ParentVersion;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.write.ChangeSink;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.follow.ParentVersions;
import dev.hindsight.store.merge.Groups;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Answers the lookups of one reference for all time: a parent's own versions, and those of its group where it has none. */
final class ParentsOfReference {

    private static final int MOST_AT_A_TIME = 5000;
    private static final long BYTES_PER_PARENT = 200;

    private final Turn parent;
    private final DimensionTables tables;
    private final KeyCodec keys;
    private final TimeScale parentScale;
    private final TimeScale childScale;
    private final List<Column> following;
    private final ChangeSink sink;
    private final long maxWeight;

    private final Deque<MemberKey> expected = new ArrayDeque<>();
    private final Map<MemberKey, ParentTimeline> timelines = new HashMap<>();
    private final Map<MemberKey, List<ParentVersion>> groupsBySurvivor = new HashMap<>();
    private long weight;
    private int atATime = MOST_AT_A_TIME;

    /** @param maxWeight of what is remembered, and again of one read */
    ParentsOfReference(
            Turn parent,
            Definition ofParent,
            List<Column> following,
            TimeScale childScale,
            ChangeSink sink,
            long maxWeight) {
        this.parent = parent;
        this.following = following;
        this.childScale = childScale;
        this.sink = sink;
        this.maxWeight = maxWeight;
        // The turn's own tables do not know of the wider rows that it has just written.
        tables = parent.dimension()
                .tables(parent.tables().jdbc(), parent.tables().sharding());
        keys = new KeyCodec(ofParent);
        parentScale = ofParent.timeScale();
    }

    void expectNone() {
        expected.clear();
    }

    void expect(List<Object> key) {
        expected.add(memberOf(key));
    }

    ParentTimeline of(List<Object> key, Runnable beforeReading) {
        if (!parent.dimension().isPopulated()
                && parent.followedChanges().foreseen().isEmpty()) {
            return ParentTimeline.EMPTY;
        }
        MemberKey member = memberOf(key);
        if (!timelines.containsKey(member)) {
            beforeReading.run();
            read(member);
        }
        return Objects.requireNonNull(timelines.get(member));
    }

    private MemberKey memberOf(List<Object> key) {
        return Objects.requireNonNull(keys.memberOf(Collections.unmodifiableList(key)));
    }

    private void read(MemberKey missing) {
        if (weight > maxWeight) {
            timelines.clear();
            groupsBySurvivor.clear();
            weight = 0;
        }
        Set<MemberKey> wanted = new LinkedHashSet<>(List.of(missing));
        while (wanted.size() < atATime && !expected.isEmpty()) {
            Optional.of(expected.remove())
                    .filter(next -> !timelines.containsKey(next))
                    .ifPresent(wanted::add);
        }
        Map<MemberKey, List<ParentVersion>> own = versionsOfFirst(List.copyOf(wanted));
        Map<MemberKey, MemberKey> survivors =
                parent.dimension().hasHadMerges() ? inGroups(groups -> groups.survivorsOf(own.keySet())) : Map.of();
        readGroups(survivors.values().stream()
                .filter(survivor -> !groupsBySurvivor.containsKey(survivor))
                .collect(Collectors.toSet()));
        own.forEach((member, versions) -> {
            List<ParentVersion> ofGroup = groupsBySurvivor.get(survivors.get(member));
            // The members of a large group each have a timeline as long as the group's.
            if (member.equals(missing) || weight <= 2 * maxWeight) {
                List<ParentVersion> found = ofGroup == null
                        ? versions
                        : new FirstVersions().add(versions).add(ofGroup).inTimeOrder();
                weight += BYTES_PER_PARENT + weightOf(found);
                timelines.put(member, ParentTimeline.of(found, parentScale, childScale));
            }
        });
    }

    private void readGroups(Set<MemberKey> survivors) {
        if (survivors.isEmpty()) {
            return;
        }
        Map<MemberKey, List<MemberKey>> membersBySurvivor = inGroups(groups -> groups.membersOf(survivors));
        Map<MemberKey, FirstVersions> groupOfMember = new LinkedHashMap<>();
        membersBySurvivor.values().forEach(members -> {
            var group = new FirstVersions();
            members.forEach(member -> groupOfMember.put(member, group));
        });
        for (List<MemberKey> left = List.copyOf(groupOfMember.keySet()); !left.isEmpty(); ) {
            Map<MemberKey, List<ParentVersion>> some = versionsOfFirst(left);
            some.forEach((member, versions) ->
                    Objects.requireNonNull(groupOfMember.get(member)).add(versions));
            left = left.subList(some.size(), left.size());
        }
        for (MemberKey survivor : survivors) {
            List<ParentVersion> found =
                    Objects.requireNonNull(groupOfMember.get(survivor)).inTimeOrder();
            weight += weightOf(found);
            groupsBySurvivor.put(survivor, found);
        }
    }

    /** Reads as many of the first members as fit in memory, and at least one. */
    private Map<MemberKey, List<ParentVersion>> versionsOfFirst(List<MemberKey> members) {
        while (true) {
            List<MemberKey> first = members.subList(0, Math.min(atATime, members.size()));
            // The turn's own rows may be half written, so they are read as they were before it.
            Optional<Map<MemberKey, List<ParentVersion>>> versions = sink.read(own -> new ParentVersions(
                            tables.through(own.jdbc()),
                            parent.dimension().revision(),
                            parent.followedChanges().foreseen(),
                            following)
                    .read(first, first.size() == 1 ? Long.MAX_VALUE : maxWeight));
            if (versions.isPresent()) {
                return versions.get();
            }
            atATime = first.size() / 2;
        }
    }

    /** Merges count as soon as they are written, also for a revision that is yet to be made. */
    private <T> T inGroups(Function<Groups, T> read) {
        return sink.read(own -> read.apply(new Groups(tables.through(own.jdbc()), parent.nextRevision())));
    }

    private static long weightOf(List<ParentVersion> versions) {
        return versions.stream().mapToLong(ParentVersion::weight).sum();
    }
}
