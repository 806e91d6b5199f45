package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;

/**
 * A column of the relation, as the target's table is to have it.
 *
 * @param sqlType spelt as {@link FoundTable.FoundColumn} spells it
 */
record TargetColumn(RelationColumn column, String sqlType) {

    /** A column's comment starts so if Hindsight made it. The rest is its identity, by which a rename is told. */
    static final String LABEL = "hindsight:";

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
