package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Definition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The whole dimension after one step: its versions in key order, and what else it takes to tell who is living.
 *
 * @param merges every row of the active merge loads
 */
public record Table(
        List<Version> versions, Map<Integer, Instant> firstEntries, Set<Integer> endingAlive, List<Merge> merges) {
    static final Table EMPTY = new Table(List.of(), Map.of(), Set.of(), List.of());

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

    boolean hasRealVersion(int member) {
        return of(member).stream().anyMatch(version -> !version.inferred());
    }

    Optional<Merge> lastMergeOf(int member) {
        return merges.stream().filter(merge -> merge.member() == member).max(Merge.ORDER);
    }

    public Groups groups() {
        return new Groups(this);
    }

    /** The table after a redefinition, before anything is recomputed. */
    public Table under(Definition definition) {
        return changing(version -> version.changing(values -> values.under(definition)));
    }

    Table changing(UnaryOperator<Version> change) {
        return with(versions.stream().map(change).toList());
    }

    public Table with(List<Version> others) {
        return new Table(others, firstEntries, endingAlive, merges);
    }
}
