package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    /**
     * This table as if nobody had overwritten the comments of Hindsight's columns.
     *
     * @param namesByIdentity of the columns that the last run wrote
     */
    FoundTable relabelled(Map<String, String> namesByIdentity) {
        Map<String, String> lostLabels = new HashMap<>();
        namesByIdentity.forEach((identity, name) -> lostLabels.put(name, TargetColumn.LABEL + identity));
        columns.forEach(column -> lostLabels.values().remove(column.label()));
        return new FoundTable(
                mark,
                storage,
                columns.stream()
                        .map(column -> column.isLabelled()
                                ? column
                                : new FoundColumn(
                                        column.name(),
                                        column.sqlType(),
                                        lostLabels.getOrDefault(column.name(), column.label()),
                                        column.usedByView()))
                        .toList());
    }

    /** The SQL type of the table's column, or an empty string if the table lacks it. */
    String typeOf(RelationColumn wanted) {
        return columnFor(wanted).map(FoundColumn::sqlType).orElse("");
    }

    /** Finds the table's column by its label or else, since a user may have overwritten that, by its name. */
    Optional<FoundColumn> columnFor(RelationColumn wanted) {
        return columns.stream()
                .filter(found -> found.label().equals(TargetColumn.LABEL + wanted.identity()))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(found -> !found.isLabelled() && found.name().equals(wanted.name()))
                        .findFirst());
    }
}
