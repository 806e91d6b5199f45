package dev.hindsight.maintenance.erase;

import dev.hindsight.api.UrlValues;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

@ParameterObject
record ErasureOptions(
        @Parameter(description = "Erase only the values of these columns, joined by commas, and keep each member")
        @Nullable
        String columns,

        @Parameter(description = "Accept a key that no load has named, and keep it out of later loads") @Nullable
        Boolean evenIfUnknown,

        @Parameter(
                description =
                        "For a member of a group: `true` erases the whole group, and `false` only it and the merges that name it")
        @Nullable
        Boolean withMerged,

        @Parameter(
                description = "With `false`, later loads may bring back what is erased, and no hash of a key is kept")
        @Nullable
        Boolean keepOut,

        @Parameter(description = "Give the receipt, and erase nothing") @Nullable
        Boolean dryRun) {

    /** The columns to erase, which are none if the whole member is to go. */
    List<Column> chosenColumns(Definition definition) {
        if (columns == null) {
            return List.of();
        }
        // A script whose variable is unset must not erase the whole member.
        if (columns.replace(',', ' ').isBlank()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "columns is empty. Name the columns whose values are to be erased.");
        }
        List<Column> named = UrlValues.attributes("columns", List.of(columns), definition);
        // A parent's values would go on telling whose child the member was.
        List<Column> followed = definition.references().stream()
                .filter(reference -> !Collections.disjoint(definition.columnsOf(reference), named))
                .flatMap(reference -> definition.following(reference).stream())
                .toList();
        for (Column column : named) {
            if (column.from() != null && !followed.contains(column)) {
                throw ErrorCode.INVALID_PARAMETER.problem("Column " + column.name()
                        + " follows a parent, and would get its values back. Erase them in the parent, or erase the columns of the reference "
                        + column.from().reference() + " here.");
            }
        }
        return Stream.concat(named.stream(), followed.stream()).distinct().toList();
    }

    boolean acceptsUnknown() {
        return Boolean.TRUE.equals(evenIfUnknown);
    }

    boolean keepsOut() {
        return !Boolean.FALSE.equals(keepOut);
    }

    boolean isDryRun() {
        return Boolean.TRUE.equals(dryRun);
    }
}
