package dev.hindsight.maintenance;

import dev.hindsight.api.UrlValues;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

@ParameterObject
record ErasureOptions(
        @Parameter(description = "Erase only the values of these columns, joined by commas, and keep the member")
        @Nullable
        String columns,

        @Parameter(description = "Accept a key that no load has named, and keep it out of later loads") @Nullable
        Boolean evenIfUnknown,

        @Parameter(
                description =
                        "For a member of a group: `true` erases the whole group, and `false` only it and the merges that name it")
        @Nullable
        Boolean withMerged,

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
        return UrlValues.attributes("columns", List.of(columns), definition);
    }

    boolean acceptsUnknown() {
        return Boolean.TRUE.equals(evenIfUnknown);
    }

    boolean isDryRun() {
        return Boolean.TRUE.equals(dryRun);
    }
}
