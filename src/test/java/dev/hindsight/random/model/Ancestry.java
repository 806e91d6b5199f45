package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Reference;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Who has which parent at one time. */
public record Ancestry(Model model, Instant time) {

    /** The living members whose reference has values and finds no real parent. */
    public List<Version> orphansOf(Reference reference) {
        return model.table().livingAt(time).stream()
                .filter(version -> model.definition().columnsOf(reference).stream()
                        .noneMatch(column ->
                                version.attributes().get(column.field()).equals(Values.NULL)))
                .filter(version -> parentOf(version, reference)
                        .filter(parent -> !parent.inferred())
                        .isEmpty())
                .toList();
    }

    /** The version's member and then its ancestors, until one would repeat. */
    public List<Integer> wayUp(Version version, Reference reference) {
        List<Integer> way = new ArrayList<>();
        Optional<Version> next = Optional.of(version);
        while (next.isPresent() && !way.contains(next.get().member())) {
            way.add(next.get().member());
            next = parentOf(next.get(), reference);
        }
        return way;
    }

    private Optional<Version> parentOf(Version version, Reference reference) {
        return model.parents().find(reference, version.attributes(), time);
    }
}
