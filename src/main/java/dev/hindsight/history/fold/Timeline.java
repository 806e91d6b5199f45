package dev.hindsight.history.fold;

import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A member's states in time order, one for each instant at which the state changed. */
public final class Timeline {

    /** A member's state from a time on, which is null while the member is absent. */
    public record Entry(Tick at, @Nullable Values state) {}

    private final TimeScale scale;
    private final Values blank;
    private final boolean[] saysColumn;
    private List<Entry> entries = new ArrayList<>();

    /** For each entry that a current row dated by its own time, that exact time and the row's arrival. */
    private final Map<Tick, Position> datedByCurrentRows = new HashMap<>();

    /** The tick of the last entry that was forgotten. */
    private @Nullable Tick forgottenEntry;

    /** The first values that were forgotten, by position. See {@link Remainder#firstValues}. */
    private @Nullable Patch forgottenFirstValues;

    /**
     * @param blank the member's key, and null in every other column
     * @param saysColumn whether the timeline takes each column from observations and corrections, by the column's position
     */
    Timeline(TimeScale scale, Values blank, boolean[] saysColumn) {
        this.scale = scale;
        this.blank = blank;
        this.saysColumn = saysColumn;
    }

    public List<Entry> entries() {
        return entries;
    }

    /** Takes the next observation in order, and tells by when it changed the state, if it did. */
    public @Nullable Tick observe(Observation observation) {
        if (observation.kind() == Observation.Kind.AT_HORIZON) {
            forgottenEntry = scale.cut(Objects.requireNonNull(observation.ownTime()));
        }
        Values before = lastState();
        Values after = apply(observation.change(), before == null ? blank : before);
        if (Objects.equals(before, after)) {
            return null;
        }
        Tick at = scale.cut(observation.date());
        Instant hint = observation.hint();
        if (hint == null || !scale.cut(hint).isBefore(at) || !followsLastEntry(hint, observation)) {
            record(at, after);
            return at;
        }
        record(scale.cut(hint), after);
        if (observation.kind() == Observation.Kind.CURRENT
                && !entries.isEmpty()
                && last().at().equals(scale.cut(hint))) {
            datedByCurrentRows.put(
                    scale.cut(hint), new Position(hint, observation.given().arrival()));
        }
        return scale.cut(hint);
    }

    /**
     * A watermark may read two changes of one day, in one run or in two. The second then replaces the first, as it would if
     * both had been read on that day.
     */
    private boolean followsLastEntry(Instant hint, Observation observation) {
        if (forgottenEntry != null && !forgottenEntry.isBefore(scale.cut(hint))) {
            return false;
        }
        if (entries.isEmpty() || last().at().isBefore(scale.cut(hint))) {
            return true;
        }
        Position last = datedByCurrentRows.get(last().at());
        return last != null
                && observation.kind() == Observation.Kind.CURRENT
                && (hint.isAfter(last.time())
                        || last.equals(new Position(hint, observation.given().arrival())));
    }

    /** Adds a state. It replaces the entry for the same instant, and is dropped if it equals the entry before. */
    public void record(Tick at, @Nullable Values state) {
        if (!entries.isEmpty() && last().at().equals(at)) {
            entries.remove(entries.size() - 1);
            datedByCurrentRows.remove(at);
        }
        if (!Objects.equals(lastState(), state)) {
            entries.add(new Entry(at, state));
        }
    }

    /** Lays each correction over its range, wherever the member lives. */
    void correct(List<Statement.Correction> corrections) {
        if (corrections.isEmpty()) {
            return;
        }
        NavigableMap<Tick, Entry> byTime = new TreeMap<>();
        entries.forEach(entry -> byTime.put(entry.at(), entry));
        for (Statement.Correction correction : corrections) {
            Tick from = scale.cut(correction.time());
            splitAt(byTime, from);
            splitAt(byTime, correction.until());

            byTime.subMap(from, correction.until()).replaceAll((at, entry) -> {
                Values state = entry.state();
                return new Entry(at, state == null ? null : apply(correction.change(), state));
            });
        }
        rewrite(byTime.values());
    }

    /** The state at a time, which may be absence, and the entries after it. */
    public List<Entry> from(Tick start) {
        return Stream.concat(
                        Stream.of(new Entry(start, stateAt(start))),
                        entries.stream().filter(entry -> start.isBefore(entry.at())))
                .toList();
    }

    /** Drops all before this time. */
    void startAt(Tick start) {
        rewrite(from(start));
    }

    void rememberFirstValues(Patch forgotten) {
        forgottenFirstValues = forgotten;
    }

    /** Makes the member absent from this time on. */
    void endAt(Tick end) {
        if (!end.isOpen()) {
            entries.removeIf(entry -> !entry.at().isBefore(end));
            record(end, null);
        }
    }

    @Nullable
    public Values stateAt(Tick at) {
        int found = Collections.binarySearch(entries, new Entry(at, null), Comparator.comparing(Entry::at));
        int index = found >= 0 ? found : -found - 2;
        return index < 0 ? null : entries.get(index).state();
    }

    /** Replaces each column's leading nulls by its first value. */
    void backfill(int[] columns) {
        for (int column : columns) {
            if (forgottenFirstValues == null || !forgottenFirstValues.says(column)) {
                backfill(column);
            }
        }
    }

    private void backfill(int column) {
        Object first = firstValue(column);
        List<Entry> filled = new ArrayList<>(entries);
        for (int index = 0; first != null && index < filled.size(); index++) {
            Values state = filled.get(index).state();
            if (state != null) {
                if (state.get(column) != null) {
                    break;
                }
                @Nullable Object[] values = state.toArray(state.size());
                values[column] = first;
                filled.set(index, new Entry(filled.get(index).at(), new Values(values)));
            }
        }
        rewrite(filled);
    }

    /** The column's first value that is not null. */
    public @Nullable Object firstValue(int column) {
        if (forgottenFirstValues != null && forgottenFirstValues.get(column) != null) {
            return forgottenFirstValues.get(column);
        }
        for (Entry entry : entries) {
            Values state = entry.state();
            if (state != null && state.get(column) != null) {
                return state.get(column);
            }
        }
        return null;
    }

    /** The column's value when the member last lived. */
    @Nullable
    Object latestValue(int column) {
        Values latest = lastState() != null
                ? lastState()
                : entries.get(entries.size() - 2).state();
        return Objects.requireNonNull(latest).get(column);
    }

    private @Nullable Values apply(StateChange change, Values state) {
        return change instanceof Patch values ? values.over(state, saysColumn) : null;
    }

    private static void splitAt(NavigableMap<Tick, Entry> byTime, Tick at) {
        Map.Entry<Tick, Entry> covering = byTime.floorEntry(at);
        if (covering != null && !at.isOpen()) {
            byTime.put(at, new Entry(at, covering.getValue().state()));
        }
    }

    /** Records the entries afresh, so that equal neighbours merge. */
    void rewrite(Collection<Entry> changed) {
        entries = new ArrayList<>();
        changed.forEach(entry -> record(entry.at(), entry.state()));
    }

    private Entry last() {
        return entries.get(entries.size() - 1);
    }

    private @Nullable Values lastState() {
        return entries.isEmpty() ? null : last().state();
    }
}
