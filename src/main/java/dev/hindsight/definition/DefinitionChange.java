package dev.hindsight.definition;

import dev.hindsight.catalog.Effect;
import dev.hindsight.model.Column;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How two definitions of one dimension differ, and what that takes. */
record DefinitionChange(Definition before, Definition after) {

    /** Refuses what stored rows cannot follow. */
    void checkPossible() {
        List<String> fixed = new ArrayList<>();
        if (!shapeOf(before.keyColumns()).equals(shapeOf(after.keyColumns()))) {
            fixed.add("the key or its types");
        }
        if (before.grain() != after.grain()) {
            fixed.add("grain");
        }
        if (!before.timeZone().normalized().equals(after.timeZone().normalized())) {
            fixed.add("timeZone");
        }
        if (!fixed.isEmpty()) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem("Once a load exists, " + String.join(" and ", fixed)
                    + " cannot change. Declare another dimension, and import this one's versions into it.");
        }
        for (Column column : after.columns()) {
            ColumnType was = before.column(column.id()).orElse(column).type();
            if (!was.widensTo(column.type())) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "Column %s cannot go from %s to %s. A type can only widen: integer to decimal, date to timestamp, and any to text."
                                .formatted(column.name(), Spelling.of(was), Spelling.of(column.type())));
            }
        }
    }

    /** What needs {@code allowLoss}. */
    List<String> losses(Effect effect) {
        List<String> losses = new ArrayList<>();
        List<String> dropped = before.columns().stream()
                .filter(column -> after.column(column.id()).isEmpty())
                .map(Column::name)
                .toList();
        if (!dropped.isEmpty()) {
            losses.add("destroy the values of " + String.join(", ", dropped) + " (for a rename, give renamedFrom)");
        }
        if (effect.versions().removed() > 0) {
            losses.add("retire " + effect.versions().removed() + " surrogate keys");
        }
        return losses;
    }

    /** Whether journalled values go, or change their type. */
    boolean changesValues() {
        return !shapeOf(after.columns()).containsAll(shapeOf(before.columns()));
    }

    /** A new column alone does not: no load has said anything of it. */
    boolean changesHistory() {
        return changesValues()
                || before.versioned() != after.versioned()
                || before.onDelete() != after.onDelete()
                || !Objects.equals(before.firstVersionFrom(), after.firstVersionFrom())
                || before.attributes().stream()
                        .anyMatch(old -> after.column(old.id())
                                .filter(column -> after.scdTypeOf(column) == before.scdTypeOf(old)
                                        && column.backfill() == old.backfill())
                                .isEmpty());
    }

    private static List<Map.Entry<Integer, ColumnType>> shapeOf(List<Column> columns) {
        return columns.stream()
                .map(column -> Map.entry(column.id(), column.type()))
                .toList();
    }
}
