package dev.hindsight.history.fold;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.Remainder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The function at the heart of Hindsight: a definition, a member's evidence and what its parents show give the member's
 * versions. Not for several threads at once.
 */
public final class History {

    private final Definition definition;
    private final KeyCodec keys;
    private final int[] keyPositions;
    private final int width;
    private final int[] ownBackfilled;
    private final int[] followedBackfilled;
    private final Tick firstVersionFrom;
    private final FeedTimelines timelines;
    private final Following following;
    private final Versioning versioning;

    public History(Definition definition) {

        this.definition = definition;
        keys = new KeyCodec(definition);
        keyPositions = definition.positionsOf(definition.keyColumns());
        width = definition.columns().size();
        ownBackfilled = backfilled(definition, column -> column.from() == null);
        followedBackfilled = backfilled(definition, column -> column.from() != null);
        LocalDate back = definition.firstVersionsReachBackTo();
        firstVersionFrom = back == null ? Tick.OPEN : Tick.of(back);
        timelines = new FeedTimelines(definition);
        following = new Following(definition);
        versioning = new Versioning(definition);
    }

    /** What the member's feeds say together, before backfills and parents. */
    public Timeline ownTimeline(MemberKey member, MemberEvidence evidence) {
        return ownTimeline(blank(member), evidence);
    }

    private Timeline ownTimeline(Values blank, MemberEvidence evidence) {
        Timeline timeline = timelines.merged(evidence.feeds(), blank);
        Statement.AtHorizon forgotten = evidence.forgotten();
        if (forgotten != null) {
            timeline.rememberFirstValues(forgotten.remainder().firstValues());
            if (forgotten.remainder().since() == null) {
                timeline.startAt(definition.timeScale().cut(forgotten.horizon()));
            }
        }
        return timeline;
    }

    public List<Version> versions(MemberKey member, MemberEvidence evidence, Parents parents) {
        Values blank = blank(member);
        Timeline timeline = ownTimeline(blank, evidence);
        Statement.AtHorizon forgotten = evidence.forgotten();
        timeline.backfill(ownBackfilled);
        following.follow(timeline, parents, evidence.horizon());
        timeline.backfill(followedBackfilled);
        List<Version> versions = forgotten == null
                ? versioning.versions(timeline, 1)
                : remainingVersions(timeline, forgotten, Objects.requireNonNull(evidence.horizon()), parents);
        Tick back = forgotten != null && forgotten.remainder().lostVersions() ? Tick.OPEN : firstVersionFrom;
        if (versions.isEmpty()) {
            return firstUnansweredFact(evidence)
                    .map(time -> List.of(versioning.inferred(blank, Tick.earlier(back, time))))
                    .orElse(List.of());
        }
        List<Tick> facts = evidence.inferredAt();
        return startingBy(facts.isEmpty() ? back : Tick.earlier(back, facts.get(0)), versions);
    }

    /** That a member lived before the horizon is final, so the facts of that time never make it an inferred one again. */
    private static Optional<Tick> firstUnansweredFact(MemberEvidence evidence) {
        Statement.AtHorizon forgotten = evidence.forgotten();
        boolean hasLived = forgotten != null && forgotten.remainder().since() != null;
        return evidence.inferredAt().stream()
                .filter(time -> !hasLived || !time.isBefore(Objects.requireNonNull(evidence.horizon())))
                .findFirst();
    }

    /** The timeline of a member whose past is forgotten starts just before that horizon. Its first version gets its true start back. */
    private List<Version> remainingVersions(
            Timeline timeline, Statement.AtHorizon forgotten, Tick horizon, Parents parents) {
        Remainder remainder = forgotten.remainder();
        Tick forgottenAt = definition.timeScale().cut(forgotten.horizon());
        Tick since = remainder.since();
        if (since == null) {
            return versioning.versions(timeline, remainder.number());
        }
        // A member gains no version before its horizon.
        if (timeline.stateAt(forgottenAt.justBefore()) != null
                && following.changedSince(since, horizon, remainder.followedWereNull(), timeline, parents)) {
            timeline.startAt(horizon);
            return versioning.versions(timeline, remainder.number());
        }
        List<Version> versions = new ArrayList<>(versioning.versions(timeline, remainder.number()));
        if (!versions.isEmpty()
                && (!definition.versioned() || versions.get(0).validFrom().isBefore(forgottenAt))) {
            versions.set(0, versions.get(0).livingSince(since));
        }
        return versions;
    }

    /** The member as one feed alone knows it. */
    public MemberInFeed inFeed(MemberKey member, MemberEvidence evidence, int feedId) {
        return new MemberInFeed(
                timelines,
                evidence.ofFeed(feedId).orElseGet(() -> new MemberEvidence.OfFeed(feedId, List.of(), List.of())),
                blank(member));
    }

    public FeedTimelines timelines() {
        return timelines;
    }

    public Following following() {
        return following;
    }

    public Versioning versioning() {
        return versioning;
    }

    /** A state with the member's key, and null in every other column. */
    public Values blank(MemberKey member) {
        @Nullable Object[] values = new Object[width];
        List<@Nullable Object> key = keys.decode(member);
        for (int part = 0; part < keyPositions.length; part++) {
            values[keyPositions[part]] = key.get(part);
        }
        return new Values(values);
    }

    /** Moves the first version's start back, never forward. */
    public static List<Version> startingBy(Tick start, List<Version> versions) {
        if (versions.isEmpty() || !start.isBefore(versions.get(0).validFrom())) {
            return versions;
        }
        List<Version> moved = new ArrayList<>(versions);
        moved.set(0, versions.get(0).startingAt(start));
        return moved;
    }

    private static int[] backfilled(Definition definition, Predicate<Column> test) {
        return definition.positionsOf(definition.attributes().stream()
                .filter(Column::backfill)
                .filter(test)
                .toList());
    }
}
