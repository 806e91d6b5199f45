package dev.hindsight.history.origin;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.FeedTimelines;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Names the load behind each change in one feed's timeline. If one load moves a member to Bern, and another of the same
 * day repeats Bern and changes its e-mail, the city is the first load's and the e-mail the second's.
 */
final class FeedChangeAuthors {

    private record Author(FeedChange.Kind kind, @Nullable Long arrival) {}

    private record ColumnAt(int position, Tick at) {}

    private final Definition definition;
    private final TimeScale scale;
    private final Feed feed;
    private final @Nullable Tick horizon;
    private final MemberEvidence.OfFeed evidence;
    private final ToLongFunction<Statement.Correction> arrivalOf;
    private final FeedTimelines timelines;
    private final Values blank;
    private final int[] attributes;
    private final Map<Tick, List<Statement.Correction>> correctionsByStart;
    private final Map<Tick, List<Statement.Correction>> correctionsByEnd;

    /** For each time, the last load that changed each value, and the last that brought or deleted the member. */
    private final Map<ColumnAt, @Nullable Long> lastToChange = new HashMap<>();

    private final Map<Tick, @Nullable Long> lastToBringOrDelete = new HashMap<>();

    FeedChangeAuthors(
            Definition definition,
            Feed feed,
            MemberEvidence.OfFeed evidence,
            @Nullable Tick horizon,
            ToLongFunction<Statement.Correction> arrivalOf) {
        this.horizon = horizon;
        this.definition = definition;
        this.feed = feed;
        this.evidence = evidence;
        this.arrivalOf = arrivalOf;
        scale = definition.timeScale();
        timelines = new FeedTimelines(definition);
        blank = new Values(new Object[definition.columns().size()]);
        attributes = definition.positionsOf(definition.attributes());
        correctionsByStart =
                evidence.corrections().stream().collect(Collectors.groupingBy(fix -> scale.cut(fix.time())));
        correctionsByEnd = evidence.corrections().stream().collect(Collectors.groupingBy(Statement.Correction::until));
    }

    /** The feed's changes in time order, and by arrival within one time. */
    List<FeedChange> list() {
        replayObservations();
        List<FeedChange> changes = new ArrayList<>();
        Values before = null;
        for (Timeline.Entry entry : timelines.ofFeed(evidence, blank).entries()) {
            Values after = entry.state();
            changes.addAll(after == null ? List.of(departure(entry.at())) : changesAt(entry.at(), before, after));
            before = after;
        }
        return changes;
    }

    private void replayObservations() {
        Timeline timeline = timelines.start(evidence.feedId(), blank);
        Values before = null;
        for (Observation observation : evidence.observations()) {
            int entriesBefore = timeline.entries().size();
            timeline.observe(observation);
            List<Timeline.Entry> entries = timeline.entries();
            Timeline.Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
            Values after = last == null ? null : last.state();
            // An observation that leaves fewer entries than before has only undone a change of the same time.
            if (last != null && entries.size() >= entriesBefore) {
                // A member that never changed keeps its one row from before the horizon, in place of a state.
                boolean isState = observation.kind() == Observation.Kind.AT_HORIZON
                        || (entriesBefore == 0 && horizon != null && last.at().isBefore(horizon));
                note(
                        last.at(),
                        before,
                        after,
                        isState ? null : observation.given().arrival());
            }
            before = after;
        }
    }

    private void note(Tick at, @Nullable Values before, @Nullable Values after, @Nullable Long arrival) {
        if ((before == null) != (after == null)) {
            lastToBringOrDelete.put(at, arrival);
        }
        for (int position : attributes) {
            if (after != null && (before == null || !Objects.equals(before.get(position), after.get(position)))) {
                lastToChange.put(new ColumnAt(position, at), arrival);
            }
        }
    }

    private FeedChange departure(Tick at) {
        return feed.until() != null && at.equals(scale.cut(scale.startOf(feed.until())))
                ? new FeedChange(feed, at, FeedChange.Kind.FEED_ENDED, null, Map.of())
                : new FeedChange(feed, at, FeedChange.Kind.DELETED, toBringOrDelete(at, correctionsByStart), Map.of());
    }

    /** Where no observation brought or deleted the member, a correction that deletes it has ended or begun. */
    private @Nullable Long toBringOrDelete(Tick at, Map<Tick, List<Statement.Correction>> corrections) {
        return lastToBringOrDelete.containsKey(at)
                ? lastToBringOrDelete.get(at)
                : lastOf(corrections.getOrDefault(at, List.of()), fix -> !(fix.change() instanceof Patch))
                        .orElse(null);
    }

    private List<FeedChange> changesAt(Tick at, @Nullable Values before, Values after) {
        Map<Author, Map<Column, @Nullable Object>> byAuthor = new LinkedHashMap<>();
        if (before == null) {
            byAuthor.put(new Author(FeedChange.Kind.NEW, toBringOrDelete(at, correctionsByEnd)), new LinkedHashMap<>());
        }
        for (int position : attributes) {
            if (!Objects.equals(before == null ? null : before.get(position), after.get(position))) {
                var place = new ColumnAt(position, at);
                byAuthor.computeIfAbsent(
                                before == null ? authorOfFirstValue(place) : authorOfChange(place),
                                author -> new LinkedHashMap<>())
                        .put(definition.columns().get(position), after.get(position));
            }
        }
        return byAuthor.entrySet().stream()
                .map(said -> new FeedChange(
                        feed, at, said.getKey().kind(), said.getKey().arrival(), said.getValue()))
                .sorted(Comparator.comparing((FeedChange change) -> change.kind() != FeedChange.Kind.NEW)
                        .thenComparing(change -> Objects.requireNonNullElse(change.arrival(), 0L)))
                .toList();
    }

    private Author authorOfFirstValue(ColumnAt place) {
        List<Statement.Correction> covering = evidence.corrections().stream()
                .filter(fix -> !place.at().isBefore(scale.cut(fix.time()))
                        && place.at().isBefore(fix.until()))
                .toList();
        Long bringer = toBringOrDelete(place.at(), correctionsByEnd);
        Long arrival = lastToChange.getOrDefault(place, bringer);
        boolean broughtIt = Objects.equals(arrival, bringer);
        return lastToSay(covering, place, FeedChange.Kind.CORRECTED)
                .orElse(new Author(broughtIt ? FeedChange.Kind.NEW : FeedChange.Kind.UPDATED, arrival));
    }

    private Author authorOfChange(ColumnAt place) {
        return lastToSay(correctionsByStart.getOrDefault(place.at(), List.of()), place, FeedChange.Kind.CORRECTED)
                .or(() -> Optional.ofNullable(lastToChange.get(place))
                        .map(arrival -> new Author(FeedChange.Kind.UPDATED, arrival)))
                .or(() -> lastToSay(
                        correctionsByEnd.getOrDefault(place.at(), List.of()), place, FeedChange.Kind.CORRECTION_ENDED))
                .orElseThrow();
    }

    private Optional<Author> lastToSay(List<Statement.Correction> corrections, ColumnAt place, FeedChange.Kind kind) {
        return lastOf(corrections, fix -> fix.change() instanceof Patch values && values.says(place.position()))
                .map(arrival -> new Author(kind, arrival));
    }

    private Optional<Long> lastOf(List<Statement.Correction> corrections, Predicate<Statement.Correction> test) {
        return corrections.stream()
                .filter(test)
                .reduce((earlier, later) -> later)
                .map(arrivalOf::applyAsLong);
    }
}
