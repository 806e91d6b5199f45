package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Calendar;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The whole dimension after one step: its versions in key order, and what else it takes to tell who is living. */
public record Table(List<Version> versions, Map<Integer, Instant> firstEntries, Set<Integer> endingAlive) {
    static final Table EMPTY = new Table(List.of(), Map.of(), Set.of());

    public List<Version> of(int member) {
        return versions.stream().filter(version -> version.member() == member).toList();
    }

    public Optional<Version> withKey(int key) {
        return versions.stream().filter(version -> version.key() == key).findAny();
    }

    public List<Version> validAt(Instant time) {
        return versions.stream().filter(version -> version.isValidAt(time)).toList();
    }

    public List<Version> livingAt(Instant time) {
        return validAt(time).stream()
                .filter(version ->
                        version.deletedAt() == null || version.deletedAt().isAfter(time))
                .filter(version -> !time.isBefore(firstEntries.getOrDefault(version.member(), Calendar.FOREVER)))
                .toList();
    }

    public Table with(List<Version> others) {
        return new Table(others, firstEntries, endingAlive);
    }
}
