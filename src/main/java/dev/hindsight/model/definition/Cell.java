package dev.hindsight.model.definition;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.value.ColumnType;

/** One value that a version shows: a column's own, or the previous or latest one that Types 3 and 6 add. */
public record Cell(Column column, Aspect aspect) {

    public enum Aspect {
        VALUE,
        PREVIOUS,
        CURRENT
    }

    /** The name in CSV, SQL and filters. */
    public String flatName() {
        return aspect == Aspect.VALUE ? column.name() : Spelling.of(aspect) + "_" + column.name();
    }

    public ColumnType type() {
        return column.type();
    }
}
