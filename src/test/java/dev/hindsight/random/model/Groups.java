package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where the merges of one table lead. Each question follows them anew. */
public record Groups(Table table) {

    public record Listed(Merge merge, int survivor) {}

    public List<Listed> listed() {
        return IntStream.range(0, Scenario.MEMBERS)
                .mapToObj(this::mergeOf)
                .flatMap(Optional::stream)
                .map(merge -> new Listed(merge, survivorOf(merge.member())))
                .toList();
    }

    /** Empty if the member's last row ends a merge, or is the first of a circle. */
    private Optional<Merge> mergeOf(int member) {
        List<Merge> way = new ArrayList<>();
        Optional<Merge> next = table.lastMergeOf(member);
        while (next.isPresent() && !way.contains(next.get())) {
            way.add(next.get());
            next = table.lastMergeOf(next.get().into());
        }
        // A row that ends a merge is a circle of one.
        Optional<Merge> own = way.stream().findFirst();
        return next.equals(own) ? own.filter(merge -> !merge.equals(Collections.min(way, Merge.ORDER))) : own;
    }

    private int survivorOf(int member) {
        int last = mergeOf(member).map(merge -> survivorOf(merge.into())).orElse(member);
        return table.hasRealVersion(last) ? last : member;
    }

    /** The survivor, and then the others in key order. */
    public List<Integer> groupOf(int member) {
        int survivor = survivorOf(member);
        return Stream.concat(
                        Stream.of(survivor),
                        table.merges().stream()
                                .map(Merge::member)
                                .distinct()
                                .sorted()
                                .filter(other -> survivorOf(other) == survivor))
                .distinct()
                .toList();
    }

    /** What a lookup by key gives. */
    public Optional<Version> find(int member, Instant time) {
        return Stream.concat(Stream.of(member), groupOf(member).stream())
                .flatMap(candidate -> table.of(candidate).stream())
                .filter(version -> version.isValidAt(time))
                .findFirst();
    }

    /** What a lookup by other columns gives: one version for each group that matches, so more than one is ambiguous. */
    public List<Version> findBy(Values values, Instant time) {
        List<Field> fields = List.copyOf(values.byField().keySet());
        if (fields.stream().map(values::get).anyMatch(value -> value.equals(Values.NULL) || value.isEmpty())) {
            return List.of();
        }
        Map<Integer, Version> bySurvivor = new TreeMap<>();
        for (Version version : table.validAt(time)) {
            int survivor = survivorOf(version.member());
            if (version.attributes().agreesWith(values, fields)
                    && (version.member() == survivor || !bySurvivor.containsKey(survivor))) {
                bySurvivor.put(survivor, version);
            }
        }
        return List.copyOf(bySurvivor.values());
    }

    public Optional<Version> latestOf(int member) {
        List<Version> versions = table.of(survivorOf(member));
        return versions.stream()
                .filter(version -> !version.start().isAfter(Instant.now()))
                .reduce((earlier, later) -> later)
                .or(() -> versions.stream().findFirst());
    }
}
