package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Reference;
import dev.hindsight.random.scenario.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where the values of an erasure may have gone, among the members that follow the erased ones. */
final class Traces {

    /**
     * Values that some members of one dimension must lose.
     *
     * @param members with all that were ever merged with them
     * @param erased those that the request names, if it is their dimension
     * @param fromRows whether the values go from what feeds said too, and not only from old tables
     */
    private record Trace(
            int dimension,
            Set<Integer> members,
            Set<Integer> erased,
            Map<Field, Set<String>> values,
            boolean fromRows) {}

    private final List<Trace> ofParents = new ArrayList<>();

    /** Make this while the members still have their values. Whole members take their merges along, and what came through those. */
    Traces(Model model, List<Integer> erased, List<Field> fields) {
        Set<Integer> grouped = everGroupedWith(erased, model);
        ofParents.add(new Trace(
                model.place(), grouped, Set.copyOf(erased), valuesOf(erased, fields, model), /* fromRows= */ true));
        if (fields.contains(Field.ID) && model.journal().hasHadMerges()) {
            ofParents.add(new Trace(
                    model.place(), grouped, Set.of(), valuesOf(grouped, fields, model), /* fromRows= */ false));
        }
    }

    private static Map<Field, Set<String>> valuesOf(Collection<Integer> members, List<Field> fields, Model model) {
        Map<Field, Set<String>> values = new HashMap<>();
        fields.forEach(field -> values.put(field, new HashSet<>()));
        everShown(model).filter(version -> members.contains(version.member())).forEach(version -> {
            String id = String.valueOf(model.definition().layout().key().idOf(version.member()));
            Stream.of(version.attributes().with(Field.ID, id), version.previous(), version.current())
                    .forEach(shown -> values.forEach((field, all) -> all.add(shown.get(field))));
        });
        return values;
    }

    /** Recomputes a dimension. Each member that ever had an erased parent loses its values, from rows and from old tables. */
    void recompute(Model child) {
        List<Trace> traces = new ArrayList<>();
        for (Reference reference : child.definition().references()) {
            ofParents.stream()
                    .filter(parent -> parent.dimension() == reference.dimension())
                    .forEach(parent -> traces.add(emptyRows(child, reference, parent)));
        }
        child.recompute();
        for (Trace trace : traces) {
            trace.values().forEach((field, values) -> emptyOldTables(child, trace.members(), field, values));
            ofParents.add(new Trace(
                    child.place(),
                    everGroupedWith(trace.members(), child),
                    Set.of(),
                    trace.values(),
                    trace.fromRows()));
        }
    }

    /** A feed may have said a followed column. What it said of an erased parent goes, and so do the parent's values, in any letter case. */
    private static Trace emptyRows(Model child, Reference reference, Trace parent) {
        Parents parents = child.parents();
        Set<Integer> members = everShown(child)
                .filter(version -> parents.named(reference, version.attributes())
                        .filter(parent.members()::contains)
                        .isPresent())
                .map(Version::member)
                .collect(Collectors.toSet());
        Map<Field, Set<String>> lost = new HashMap<>();
        for (Column column : child.definition().following(reference)) {
            Set<String> ofParent =
                    parent.values().get(Objects.requireNonNull(column.from()).source());
            if (ofParent == null) {
                continue;
            }
            Set<String> shown =
                    ofParent.stream().flatMap(Traces::inAnyLetterCase).collect(Collectors.toSet());
            Set<String> all = lost.computeIfAbsent(column.field(), field -> new HashSet<>(shown));
            child.journal()
                    .rewrite(load -> load.changing(row -> {
                        Values said = Objects.requireNonNullElse(row.values(), Values.NONE);
                        boolean goes = parent.fromRows()
                                && members.contains(row.member())
                                && (shown.contains(said.get(column.field()))
                                        || parents.named(reference, said)
                                                .filter(parent.erased()::contains)
                                                .isPresent());
                        if (goes) {
                            inAnyLetterCase(said.get(column.field())).forEach(all::add);
                        }
                        return goes ? row.emptying(column.field()) : row;
                    }));
        }
        return new Trace(child.place(), members, Set.of(), lost, parent.fromRows());
    }

    /** A version that still shows the value has it from elsewhere. */
    private static void emptyOldTables(Model child, Set<Integer> members, Field field, Set<String> values) {
        Table now = child.table();
        child.rewriteTables(table -> table.changing(version -> {
            boolean stays = !members.contains(version.member())
                    || now.withKey(version.key())
                            .filter(own -> own.attributes().agreesWith(version.attributes(), List.of(field)))
                            .isPresent();
            return stays
                    ? version
                    : version.changing(shown -> values.contains(shown.get(field)) ? shown.emptying(field) : shown);
        }));
    }

    private static Stream<String> inAnyLetterCase(String value) {
        return Stream.of(value, value.toLowerCase(Locale.ROOT), value.toUpperCase(Locale.ROOT));
    }

    private static Stream<Version> everShown(Model model) {
        return model.tables().stream().flatMap(table -> table.versions().stream());
    }

    /** The members, their survivors at any time, and all that ever had one of those as survivor. */
    private static Set<Integer> everGroupedWith(Collection<Integer> members, Model model) {
        List<Groups.Listed> ever = IntStream.range(0, model.tables().size())
                .boxed()
                .flatMap(table -> model.mergesOf(table).stream())
                .toList();
        Set<Integer> survivors = new HashSet<>(members);
        ever.stream()
                .filter(listed -> members.contains(listed.merge().member()))
                .forEach(listed -> survivors.add(listed.survivor()));
        Set<Integer> grouped = new HashSet<>(survivors);
        ever.stream()
                .filter(listed -> survivors.contains(listed.survivor()))
                .forEach(listed -> grouped.add(listed.merge().member()));
        return grouped;
    }
}
