package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** From one member's timeline to its versions, still without keys. */
record Versions(
        int member,
        Definition definition,
        NavigableMap<Instant, Optional<Values>> timeline,
        @Nullable Instant inferredFrom) {

    List<Version> all() {
        if (timeline.isEmpty()) {
            return inferredFrom == null ? List.of() : List.of(inferred(inferredFrom));
        }
        List<Instant> starts =
                timeline.keySet().stream().filter(this::startsVersion).toList();
        List<Version> versions = new ArrayList<>();
        for (int i = 0; i < starts.size(); i++) {
            versions.add(version(i + 1, starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : Calendar.FOREVER));
        }
        return versions;
    }

    private boolean startsVersion(Instant at) {
        Instant before = timeline.lowerKey(at);
        if (before == null) {
            return true;
        }
        if (!definition.keepsVersions() || state(at).isEmpty()) {
            return false;
        }
        return state(before).isEmpty()
                || !definition.sameVersionedValues(
                        state(before).orElseThrow(), state(at).orElseThrow());
    }

    private Version version(int number, Instant start, Instant next) {
        Instant lastEntry = Objects.requireNonNull(timeline.lowerKey(next));
        Instant deletedAt = state(lastEntry).isEmpty() ? lastEntry : null;
        Instant end = deletedAt != null && definition.settings().onDelete().equals("close") ? deletedAt : next;

        Values attributes = Values.NONE;
        Values previous = Values.NONE;
        Values current = Values.NONE;
        for (Column column : definition.columns()) {
            Field field = column.field();
            List<String> ever = held(field, Calendar.FOREVER);
            int type = definition.scdType(column);
            List<String> untilShown = type == 1 || type == 3 ? ever : held(field, start);
            attributes = attributes.with(field, type == 0 ? firstNonNull(ever) : last(untilShown));
            if (type == 3 || type == 6) {
                previous = previous.with(field, lastDifferent(untilShown));
            }
            if (type == 6) {
                current = current.with(field, last(ever));
            }
        }
        Instant from = number == 1 ? movedBack(start) : start;
        return new Version(0, member, number, from, end, deletedAt, false, attributes, previous, current);
    }

    private Version inferred(Instant from) {
        Values none = Values.NONE;
        return new Version(0, member, 1, movedBack(from), Calendar.FOREVER, null, true, none, none, none);
    }

    private Instant movedBack(Instant start) {
        List<Instant> candidates = new ArrayList<>(List.of(start));
        LocalDate setting = definition.firstVersionFrom();
        if (setting != null) {
            candidates.add(definition.calendar().ofSetting(setting));
        }
        if (inferredFrom != null) {
            candidates.add(inferredFrom);
        }
        return Collections.min(candidates);
    }

    /** A column's values in the living entries up to and including a time. */
    private List<String> held(Field field, Instant until) {
        return timeline.headMap(until, true).values().stream()
                .flatMap(Optional::stream)
                .map(values -> values.get(field))
                .toList();
    }

    private Optional<Values> state(Instant at) {
        return Objects.requireNonNull(timeline.get(at));
    }

    private static String firstNonNull(List<String> values) {
        return values.stream()
                .filter(value -> !value.equals(Values.NULL))
                .findFirst()
                .orElse(Values.NULL);
    }

    private static String last(List<String> values) {
        return values.isEmpty() ? Values.NULL : values.get(values.size() - 1);
    }

    private static String lastDifferent(List<String> values) {
        return last(values.stream().filter(value -> !value.equals(last(values))).toList());
    }
}
