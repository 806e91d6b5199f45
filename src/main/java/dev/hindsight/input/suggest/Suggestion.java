package dev.hindsight.input.suggest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hindsight.input.suggest.history.SuggestedImport;
import dev.hindsight.model.value.ColumnType;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A definition that can be declared as it is. */
@Schema(name = "DefinitionSuggestion")
public record Suggestion(
        @Schema(description = "Columns that tell the sample's members apart.")
        List<String> key,

        List<Column> columns,

        @Schema(description = "Fields that no column can match, and a history table's own bookkeeping.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> ignoredColumns,

        @Schema(description = "A field that marks a row as a delete.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String deletedColumn,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> deletedValues,

        @Schema(description = "The read options that the request gave, and those that the file turned out to need.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Object> loadDefaults,

        @Schema(description = "For a history table, how to load it. Declaring the definition ignores this.")
        @JsonProperty("import")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        SuggestedImport importing,

        @Schema(
                description =
                        "What the sample leaves open, to be checked before the first load. Declaring the definition ignores this.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> doubts) {

    @Schema(name = "SuggestedColumn")
    public record Column(
            String name,
            ColumnType type,

            @Schema(description = "The field's own name, where it cannot be the column's.")
            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<String> aliases,

            @Schema(description = "True for a part of the key that is empty in some rows.")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            Boolean nullable,

            @Schema(
                    description = "For a part of the key that spells one member in several ways.",
                    allowableValues = {"lower", "upper"})
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            String letterCase) {}
}
