package dev.hindsight.random;

import dev.hindsight.random.Batch.Mode;
import dev.hindsight.random.Load.Said;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** From the active loads to one member's states in time order. An empty state is an absent member. */
final class Timeline {
    private final Definition definition;
    private final Calendar calendar;
    private final NavigableMap<Instant, Optional<Values>> entries = new TreeMap<>();

    private Timeline(Definition definition) {
        this.definition = definition;
        this.calendar = definition.calendar();
    }

    static NavigableMap<Instant, Optional<Values>> of(int member, List<Load> active, Definition definition) {
        Timeline timeline = new Timeline(definition);
        observations(member, active).forEach(timeline::observe);
        active.stream()
                .filter(load -> load.mode() == Mode.CORRECTION)
                .flatMap(load -> load.rowsOf(member).stream())
                .forEachOrdered(timeline::correct);
        definition.columns().stream().filter(Column::backfill).forEach(timeline::backfill);
        return timeline.entries;
    }

    /** An observation is one row, or all of a full load's rows for the member, which take effect together. */
    private static List<List<Said>> observations(int member, List<Load> active) {
        List<List<Said>> observations = new ArrayList<>();
        for (Load load : active) {
            List<Said> rows = load.rowsOf(member);
            if (load.mode() == Mode.FULL) {
                observations.add(rows.isEmpty() ? List.of(delete(member, load.at())) : rows);
            } else if (load.mode() != Mode.CORRECTION) {
                for (Said row : rows) {
                    observations.add(List.of(row));
                    Instant end = Objects.requireNonNullElse(row.validTo(), Calendar.FOREVER);
                    if (!end.equals(Calendar.FOREVER)
                            && rows.stream().noneMatch(other -> other.at().equals(end))) {
                        observations.add(List.of(delete(member, end)));
                    }
                }
            }
        }
        // The sort is stable, so arrival and then row decide between equal times.
        observations.sort(Comparator.comparing(rows -> rows.get(0).at()));
        return observations;
    }

    private static Said delete(int member, Instant at) {
        return new Said(member, at, null, null, null);
    }

    private void observe(List<Said> rows) {
        Optional<Values> before = stateAt(Calendar.FOREVER);
        Optional<Values> state = before;
        for (Said row : rows) {
            state = after(state, row);
        }
        Said last = rows.get(rows.size() - 1);
        Instant at = calendar.cut(last.at());
        if (last.hint() != null && state.isPresent() && !state.equals(before)) {
            Instant hint = calendar.cut(last.hint());
            if (hint.isBefore(at) && (entries.isEmpty() || hint.isAfter(entries.lastKey()))) {
                at = hint;
            }
        }
        entries.put(at, state);
        dropRepeats();
    }

    private void correct(Said row) {
        Instant from = calendar.cut(row.at());
        Instant to = calendar.cut(Objects.requireNonNull(row.validTo()));
        entries.put(from, stateAt(from));
        if (!to.equals(Calendar.FOREVER)) {
            entries.put(to, stateAt(to));
        }
        entries.subMap(from, to).replaceAll((at, state) -> state.isPresent() ? after(state, row) : state);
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

    private Optional<Values> after(Optional<Values> state, Said row) {
        return Optional.ofNullable(row.values()).map(state.orElse(definition.nulls())::overlaidWith);
    }

    private Optional<Values> stateAt(Instant time) {
        Map.Entry<Instant, Optional<Values>> entry = entries.floorEntry(time);
        return entry == null ? Optional.empty() : entry.getValue();
    }

    private void dropRepeats() {
        for (Instant at : List.copyOf(entries.keySet())) {
            if (stateAt(at).equals(stateAt(at.minusNanos(1)))) {
                entries.remove(at);
            }
        }
    }
}
