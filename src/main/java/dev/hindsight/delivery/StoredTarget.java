package dev.hindsight.delivery;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A target as it was declared. It names the dimension's columns, and those can be renamed, so their ids are kept too.
 *
 * @param columnIds by the names that the columns had then
 */
record StoredTarget(TargetDefinition declared, Map<String, Integer> columnIds) {

    static StoredTarget of(TargetDefinition target, Definition dimension) {
        return new StoredTarget(
                target, dimension.columns().stream().collect(Collectors.toMap(Column::name, Column::id)));
    }

    /** The target, with the names that the columns have in this definition. */
    TargetDefinition under(Definition dimension) {
        return declared.renamed(name ->
                dimension.column(Objects.requireNonNull(columnIds.get(name))).map(Column::name));
    }
}
