package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;

/**
 * A column of the relation, as the target's table is to have it.
 *
 * @param sqlType spelt as {@link FoundTable.FoundColumn} spells it
 */
public record TargetColumn(RelationColumn column, String sqlType) {

    /**
     * The start of the comment on each column that Hindsight made. The column's identity follows, by which a rename is
     * recognised.
     */
    public static final String LABEL = "hindsight:";

    String name() {
        return column.name();
    }

    String label() {
        return LABEL + column.identity();
    }

    boolean is(RelationColumn.Role role) {
        return column.role() == role;
    }
}
