package dev.hindsight.history;

import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Patch;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.model.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The function at the heart of Hindsight: a definition and a member's evidence give the member's versions. Not for
 * several threads at once.
 */
public final class History {

    private final TimeScale scale;
    private final KeyCodec keys;
    private final int[] keyPositions;
    private final int width;
    private final int[] backfilled;
    private final Tick firstVersionFrom;
    private final FeedTimelines timelines;
    private final Versioning versioning;
    private final boolean versionsTellTimeline;

    public History(Definition definition) {
        scale = definition.timeScale();
        keys = new KeyCodec(definition);
        keyPositions = definition.positionsOf(definition.keyColumns());
        width = definition.columns().size();
        backfilled = definition.positionsOf(
                definition.attributes().stream().filter(Column::backfill).toList());
        LocalDate back = definition.firstVersionsReachBackTo();
        firstVersionFrom = back == null ? Tick.OPEN : Tick.of(back);
        timelines = new FeedTimelines(definition);
        versioning = new Versioning(definition);
        versionsTellTimeline = definition.versioned() && versioning.showsStatesAsTheyAre() && backfilled.length == 0;
    }

    public List<Version> versions(MemberKey member, MemberEvidence evidence) {
        Values blank = blank(member);
        Timeline timeline = timelines.merged(evidence.feeds(), blank);
        for (int column : backfilled) {
            timeline.backfill(column);
        }
        List<Version> versions = versioning.versions(timeline, 1);
        if (evidence.inferredFrom() == null) {
            return startingBy(firstVersionFrom, versions);
        }
        Tick from = Tick.earlier(firstVersionFrom, evidence.inferredFrom());
        return versions.isEmpty() ? List.of(versioning.inferred(blank, from)) : startingBy(from, versions);
    }

    /** The member's state in one feed's timeline, if it lives there at that time. */
    public Optional<Values> stateInFeed(MemberKey member, MemberEvidence evidence, int feedId, Tick at) {
        return evidence.feeds().stream()
                .filter(feed -> feed.feedId() == feedId)
                .findFirst()
                .map(feed -> timelines.ofFeed(feed, blank(member)).stateAt(at));
    }

    /**
     * Carries on from a member's last versions, at a cost that does not grow with the member's past. That works if the
     * observations repeat the last one, or if versions tell the whole timeline, as they do when every column is plainly
     * Type 2.
     *
     * @param tail the last versions of a member that has no corrections, and that no other feed knows
     * @param later at least one, in order, and after every observation that the member already has
     * @return what replaces the tail, or nothing if that takes a longer tail or the whole journal
     */
    public Optional<List<Version>> resume(MemberKey member, int feedId, List<Version> tail, List<Observation> later) {
        if (!timelines.standsAlone(feedId)) {
            return Optional.empty();
        }
        if (tail.isEmpty()) {
            var evidence = new MemberEvidence.OfFeed(feedId, later, List.of());
            return Optional.of(versions(member, new MemberEvidence(List.of(evidence), null, List.of())));
        }
        Version oldest = tail.get(0);
        Version last = tail.get(tail.size() - 1);
        if (last.isInferred()) {
            return Optional.empty();
        }
        if (!last.isDeleted() && later.stream().allMatch(observation -> repeats(observation, last))) {
            return Optional.of(tail);
        }
        // A change at the very start of the oldest version could merge that into the version before it.
        boolean reachesFurtherBack = oldest.number() > 1
                && !oldest.validFrom().isBefore(scale.cut(later.get(0).date()));
        if (!versionsTellTimeline || reachesFurtherBack) {
            return Optional.empty();
        }
        Timeline timeline = timelines.start(feedId, blank(member));
        for (Version version : tail) {
            timeline.record(Objects.requireNonNull(version.livingFrom()), version.cells());
            if (version.deletedAt() != null) {
                timeline.record(version.deletedAt(), null);
            }
        }
        later.forEach(timeline::observe);
        List<Version> versions = versioning.versions(timeline, oldest.number());
        // If a member's first version goes, only its journal tells how far the next one reaches back.
        return versions.isEmpty() || !Objects.equals(versions.get(0).livingFrom(), oldest.livingFrom())
                ? Optional.empty()
                : Optional.of(startingBy(oldest.validFrom(), versions));
    }

    /** Whether {@link #resume} can do more with two versions than with one. */
    public boolean resumesChanges() {
        return versionsTellTimeline;
    }

    private static boolean repeats(Observation observation, Version version) {
        return observation.change() instanceof Patch values && values.changesNothingIn(version.cells());
    }

    private Values blank(MemberKey member) {
        @Nullable Object[] values = new Object[width];
        List<@Nullable Object> key = keys.decode(member);
        for (int part = 0; part < keyPositions.length; part++) {
            values[keyPositions[part]] = key.get(part);
        }
        return new Values(values);
    }

    /** Moves the first version's start back, never forward. */
    private static List<Version> startingBy(Tick start, List<Version> versions) {
        if (versions.isEmpty() || !start.isBefore(versions.get(0).validFrom())) {
            return versions;
        }
        List<Version> moved = new ArrayList<>(versions);
        moved.set(0, versions.get(0).startingAt(start));
        return moved;
    }
}
