package dev.hindsight.input.suggest;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.model.ColumnType;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** A definition that can be declared as it is. */
@Schema(name = "DefinitionSuggestion")
public record Suggestion(
        @Schema(description = "Columns that are unique together, in the sample.")
        List<String> key,

        List<Column> columns,

        @Schema(description = "Fields with no letter or digit in their names, which no column can match.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> ignoredColumns) {

    @Schema(name = "SuggestedColumn")
    public record Column(
            String name,
            ColumnType type,

            @Schema(description = "The field's own name, where it cannot be the column's.")
            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<String> aliases) {}
}
