package dev.hindsight.delivery.facts.sql;

import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.StrictJson;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A table of facts, as its database's catalog describes it.
 *
 * @param root the table that it is a partition of, or else itself
 * @param indexes of the table or of any of its partitions
 */
public record FactTable(
        QualifiedName name, QualifiedName root, List<FactColumn> columns, List<FactDialect.Index> indexes) {

    /** Finds a column by its name, in any letter case if no column has it exactly, and checks its type. */
    public FactColumn require(String field, String wanted, Predicate<FactColumn> fits, String fittingTypes) {
        List<FactColumn> alike = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(wanted))
                .toList();
        FactColumn found = alike.stream()
                .filter(column -> alike.size() == 1 || column.name().equals(wanted))
                .findFirst()
                .orElseThrow(() -> StrictJson.fault(
                        field,
                        "names the column %s, and table %s has only %s"
                                .formatted(
                                        Excerpt.quoted(wanted),
                                        name,
                                        Excerpt.of(columns.stream()
                                                .map(FactColumn::name)
                                                .collect(Collectors.joining(", "))))));
        if (!fits.test(found)) {
            throw StrictJson.fault(
                    field,
                    "names the column %s of table %s, whose type is %s. It must be %s"
                            .formatted(Excerpt.quoted(found.name()), name, found.sqlType(), fittingTypes));
        }
        return found;
    }
}
