package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Said;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Feed;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One member's states in time order, in one feed or in all. An empty state is an absent member. */
public final class Timeline {
    private final Definition definition;
    private final Calendar calendar;
    private final NavigableMap<Instant, Optional<Values>> entries = new TreeMap<>();

    /** By the entry that each dated with its own time. */
    private final Map<Instant, Said> currentRows = new HashMap<>();

    private Timeline(Definition definition) {
        this.definition = definition;
        this.calendar = definition.calendar();
    }

    static Timeline of(int member, List<Load> active, Definition definition) {
        Map<Feed, Timeline> feeds = new HashMap<>();
        definition.feeds().forEach(feed -> feeds.put(feed, inFeed(feed, member, active, definition)));
        Timeline timeline = new Timeline(definition);
        for (Timeline own : feeds.values()) {
            own.entries.keySet().forEach(at -> timeline.entries.put(at, timeline.merged(feeds, at)));
        }
        return timeline.backfilled(column -> column.from() == null);
    }

    /** Lays the parents' values over what the feeds said. {@code own} is the versions that this timeline gives. */
    Timeline following(Parents parents, List<Version> own) {
        Timeline timeline = new Timeline(definition);
        Stream.concat(entries.keySet().stream(), parents.changes())
                .distinct()
                .forEach(at -> timeline.entries.put(
                        at, stateAt(at).map(state -> state.overlaidWith(parents.followedAt(at, own)))));
        return timeline.backfilled(column -> column.from() != null);
    }

    private Timeline backfilled(Predicate<Column> among) {
        dropRepeats();
        definition.columns().stream()
                .filter(among)
                .filter(column -> column.tracking().backfill())
                .forEach(this::backfill);
        dropRepeats();
        return this;
    }

    static Timeline inFeed(Feed feed, int member, List<Load> active, Definition definition) {
        List<Load> loads =
                active.stream().filter(load -> load.feed() == feed.id()).toList();
        Timeline timeline = new Timeline(definition);
        Observations.of(member, loads).forEach(observation -> timeline.observe(feed, observation));
        loads.stream()
                .filter(load -> load.mode() == Mode.CORRECTION)
                .flatMap(load -> load.rowsOf(member).stream())
                .forEachOrdered(row -> timeline.correct(feed, row));
        if (feed.until() != null) {
            Instant end = definition.calendar().startOf(feed.until());
            timeline.entries.tailMap(end).clear();
            timeline.entries.put(end, Optional.empty());
        }
        return timeline;
    }

    /** The state in which the observations of the load's feed leave the member by the load's time. */
    public static Optional<Values> observedBefore(Load load, int member, List<Load> active, Definition definition) {
        Timeline timeline = new Timeline(definition);
        Observations.of(
                        member,
                        active.stream()
                                .filter(other -> other.feed() == load.feed())
                                .toList())
                .stream()
                .filter(observation -> !observation.last().at().isAfter(load.at()))
                .forEach(observation -> timeline.observe(definition.feed(load.feed()), observation));
        return timeline.stateAt(Calendar.FOREVER);
    }

    /** A feed's observations of a member, through the last that changed its state by the horizon's tick. */
    static List<Observations.Observation> upTo(
            Instant horizon, Feed feed, int member, List<Load> active, Definition definition) {
        List<Observations.Observation> all = Observations.of(
                member, active.stream().filter(load -> load.feed() == feed.id()).toList());
        Timeline timeline = new Timeline(definition);
        int count = 0;
        for (int index = 0; index < all.size(); index++) {
            Optional<Values> before = timeline.stateAt(horizon);
            timeline.observe(feed, all.get(index));
            count = timeline.stateAt(horizon).equals(before) ? count : index + 1;
        }
        return all.subList(0, count);
    }

    NavigableMap<Instant, Optional<Values>> entries() {
        return entries;
    }

    Optional<Values> stateAt(Instant time) {
        Map.Entry<Instant, Optional<Values>> entry = entries.floorEntry(time);
        return entry == null ? Optional.empty() : entry.getValue();
    }

    private Optional<Values> merged(Map<Feed, Timeline> feeds, Instant at) {
        Function<Feed, Optional<Values>> state =
                feed -> Objects.requireNonNull(feeds.get(feed)).stateAt(at);
        Values values = Values.NONE;
        for (Column column : definition.columns()) {
            String first = definition.feedsOf(column).stream()
                    .flatMap(feed -> state.apply(feed).stream())
                    .map(own -> own.get(column.field()))
                    .filter(value -> !value.equals(Values.NULL))
                    .findFirst()
                    .orElse(Values.NULL);
            values = values.with(column.field(), first);
        }
        boolean lives = feeds.keySet().stream()
                .anyMatch(feed -> !feed.enriches() && state.apply(feed).isPresent());
        return lives ? Optional.of(values) : Optional.empty();
    }

    private void observe(Feed feed, Observations.Observation observation) {
        Optional<Values> before = stateAt(Calendar.FOREVER);
        Optional<Values> state = before;
        for (Said row : observation.rows()) {
            state = after(state, feed, row);
        }
        Instant at = calendar.cut(observation.date());
        Instant hint = Optional.ofNullable(observation.last().hint())
                .map(calendar::cut)
                .orElse(at);
        if (state.equals(before)) {
            return;
        }
        Said row = observation.last();
        boolean isHinted =
                hint.isBefore(at) && (entries.isEmpty() || hint.isAfter(entries.lastKey()) || followsCurrentRow(row));
        at = isHinted ? hint : at;
        entries.put(at, state);
        currentRows.compute(at, (time, earlier) -> isHinted && row.kind() == Said.Kind.CURRENT ? row : null);
        dropRepeats();
        currentRows.keySet().retainAll(entries.keySet());
    }

    /** A watermark's later change replaces one of the same tick. Within one run, so does one of the same time. */
    private boolean followsCurrentRow(Said row) {
        Said last = currentRows.get(entries.lastKey());
        return last != null
                && row.kind() == Said.Kind.CURRENT
                && (row.ownTime().isAfter(last.ownTime())
                        || (row.ownTime().equals(last.ownTime()) && row.at().equals(last.at())));
    }

    private void correct(Feed feed, Said row) {
        Instant from = calendar.cut(row.at());
        Instant to = Objects.requireNonNull(row.correctsUntil());
        entries.put(from, stateAt(from));
        if (!to.equals(Calendar.FOREVER)) {
            entries.put(to, stateAt(to));
        }
        entries.subMap(from, to).replaceAll((at, state) -> state.isPresent() ? after(state, feed, row) : state);
        dropRepeats();
    }

    private void backfill(Column column) {
        Field field = column.field();
        entries.entrySet().stream()
                .filter(entry -> entry.getValue()
                        .filter(values -> !values.get(field).equals(Values.NULL))
                        .isPresent())
                .findFirst()
                .ifPresent(first -> {
                    String value = first.getValue().orElseThrow().get(field);
                    entries.headMap(first.getKey())
                            .replaceAll((at, state) -> state.map(values -> values.with(field, value)));
                });
    }

    private Optional<Values> after(Optional<Values> state, Feed feed, Said row) {
        return Optional.ofNullable(row.values())
                .map(values -> values.readInto(definition.columnsOf(feed)))
                .map(state.orElse(Values.nulls(definition.columns()))::overlaidWith);
    }

    private void dropRepeats() {
        for (Instant at : List.copyOf(entries.keySet())) {
            if (stateAt(at).equals(stateAt(at.minusNanos(1)))) {
                entries.remove(at);
            }
        }
    }
}
