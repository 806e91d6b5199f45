package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.erasure.FormerValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a dimension's new definition means for the definitions of those that refer to it. */
final class CarriedOver {

    private CarriedOver() {}

    /**
     * Gives the definitions that change, by their dimensions' names, with the renames and wider types of the columns that they
     * follow. It refuses to take away what any of them needs.
     */
    static Map<String, Definition> from(Turn turn, Definition after) {
        Map<String, Definition> changed = new HashMap<>(Map.of(turn.dimension().name(), after));
        for (Turn child : turn.descendants()) {
            Definition definition = child.definition();
            for (Reference reference : child.definition().references()) {
                Definition parent = changed.get(reference.dimension());
                if (parent != null) {
                    requireSameKey(child, reference, parent);
                    definition = definition.withColumns(definition.columns().stream()
                            .map(column ->
                                    column.follows(reference) ? carried(column, child, reference, parent) : column)
                            .toList());
                }
            }
            if (!definition.equals(child.definition())) {
                changed.put(child.dimension().name(), definition);
            }
        }
        return changed;
    }

    /**
     * Empties, in the rows that only old revisions show, the columns that follow some of a dimension's, directly or not. No erasure
     * could find those values once the dimension's own columns are cut off from their source.
     */
    static void emptyFollowersOf(Turn turn, List<Column> cutOff) {
        Map<String, List<Column>> reached =
                new HashMap<>(Map.of(turn.dimension().name(), cutOff));
        for (Turn child : turn.descendants()) {
            Definition definition = child.definition();
            List<Column> following = definition.references().stream()
                    .flatMap(reference -> definition.following(reference).stream()
                            .filter(column -> reached.getOrDefault(reference.dimension(), List.of()).stream()
                                    .anyMatch(source -> source.id() == column.sourceId())))
                    .toList();
            reached.put(child.dimension().name(), following);
            new FormerValues(child.tables()).emptyAll(definition.cellsOf(following));
        }
    }

    static void requireNoChildren(Turn turn) {
        String name = turn.dimension().name();
        List<String> children = turn.descendants().stream()
                .map(Turn::dimension)
                .filter(child -> child.parents().contains(name))
                .map(Dimension::name)
                .toList();
        if (!children.isEmpty()) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    "%s cannot be dropped while %s refers to it. Take that reference out first."
                            .formatted(name, String.join(" and ", children)));
        }
    }

    private static void requireSameKey(Turn child, Reference reference, Definition parent) {
        if (new DefinitionChange(child.parent(reference).orElseThrow().definition(), parent).changesKey()) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    "The key cannot change while %s refers to it. Take the reference %s out first."
                            .formatted(child.dimension().name(), reference.name()));
        }
    }

    private static Column carried(Column column, Turn child, Reference reference, Definition parent) {
        String follower = "%s.%s follows the column %s"
                .formatted(
                        child.dimension().name(),
                        column.name(),
                        Objects.requireNonNull(column.from()).column());
        Column source = parent.column(column.sourceId())
                .orElseThrow(
                        () -> ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                                follower
                                        + ", which therefore cannot be dropped. Change that dimension first or, for a rename, give renamedFrom."));
        if ((column.letterCase() != null && source.type() != ColumnType.TEXT)
                || (child.dimension().isPopulated() && !column.type().widensTo(source.type()))) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    follower + ", and cannot become " + Spelling.of(source.type()) + ". Change that dimension first.");
        }
        return column.following(reference.name(), source, child.dimension().isPopulated() ? column : null);
    }
}
