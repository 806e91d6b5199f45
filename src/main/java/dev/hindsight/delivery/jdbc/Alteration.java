package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What makes a table's columns those of the relation. Columns that users have added are left alone.
 *
 * @param emptied no longer of the relation, but a view uses them
 * @param changed in name or type
 */
record Alteration(
        List<FoundTable.FoundColumn> dropped,
        List<FoundTable.FoundColumn> emptied,
        List<Change> changed,
        List<TargetColumn> added) {

    record Change(FoundTable.FoundColumn from, TargetColumn to) {

        boolean renames() {
            return !from.name().equals(to.name());
        }

        boolean retypes() {
            return !from.sqlType().equals(to.sqlType());
        }
    }

    static Alteration between(FoundTable table, List<TargetColumn> wanted) {
        List<FoundTable.FoundColumn> spare = new ArrayList<>(table.columns());
        List<Change> changed = new ArrayList<>();
        List<TargetColumn> added = new ArrayList<>();
        for (TargetColumn column : wanted) {
            table.columnFor(column.column())
                    .ifPresentOrElse(
                            found -> {
                                spare.remove(found);
                                changed.add(new Change(found, column));
                            },
                            () -> added.add(column));
        }
        changed.removeIf(change -> !change.renames() && !change.retypes());
        spare.removeIf(column -> !column.isLabelled());
        return new Alteration(
                spare.stream().filter(column -> !column.usedByView()).toList(),
                spare.stream().filter(FoundTable.FoundColumn::usedByView).toList(),
                changed,
                added);
    }

    boolean needsDdl() {
        return !dropped.isEmpty() || !changed.isEmpty() || !added.isEmpty();
    }

    boolean needsNewIndex() {
        return Stream.concat(
                        added.stream(), changed.stream().filter(Change::retypes).map(Change::to))
                .anyMatch(column -> column.is(RelationColumn.Role.INDEXED));
    }

    /**
     * Pairs of an old name and a new. Each rename goes by way of a spare name, so that two columns can swap. An emptied
     * column keeps its spare name if another needs its own.
     */
    List<Map.Entry<String, String>> renames() {
        List<Change> renamed = changed.stream().filter(Change::renames).toList();
        Set<String> needed = Stream.concat(added.stream(), renamed.stream().map(Change::to))
                .map(TargetColumn::name)
                .collect(Collectors.toSet());
        List<Map.Entry<String, String>> renames = new ArrayList<>();
        emptied.stream()
                .filter(column -> needed.contains(column.name()))
                .forEach(column -> renames.add(Map.entry(column.name(), column.label())));
        renamed.forEach(change ->
                renames.add(Map.entry(change.from().name(), change.to().label())));
        renamed.forEach(
                change -> renames.add(Map.entry(change.to().label(), change.to().name())));
        return renames;
    }
}
