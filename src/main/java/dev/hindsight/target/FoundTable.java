package dev.hindsight.target;

import java.util.List;
import java.util.Optional;

/**
 * A table, or anything else of its name, as the target's catalog describes it.
 *
 * @param mark what its primary key is called or labelled, or empty
 * @param storage changes when the table alone is restored from a dump
 */
record FoundTable(String mark, String storage, List<FoundColumn> columns) {

    /**
     * @param label its comment, or empty
     * @param usedByView whether the database would refuse to drop it
     */
    record FoundColumn(String name, String sqlType, String label, boolean usedByView) {

        boolean isLabelled() {
            return label.startsWith(TargetColumn.LABEL);
        }
    }

    /** Empty if it lacks the column. */
    String typeOf(RelationColumn wanted) {
        return columnFor(wanted).map(FoundColumn::sqlType).orElse("");
    }

    /** The one that has the column's label or else, since a user may have overwritten that, its name. */
    Optional<FoundColumn> columnFor(RelationColumn wanted) {
        return columns.stream()
                .filter(found -> found.label().equals(TargetColumn.LABEL + wanted.identity()))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(found -> !found.isLabelled() && found.name().equals(wanted.name()))
                        .findFirst());
    }
}
