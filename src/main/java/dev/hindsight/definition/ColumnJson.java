package dev.hindsight.definition;

import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.REQUIRED;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.value.ColumnType;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(name = "Column")
@JsonInclude(JsonInclude.Include.NON_NULL)
record ColumnJson(
        @Schema(requiredMode = REQUIRED) @JsonSetter(nulls = Nulls.FAIL)
        String name,

        @Schema(description = "`text` by default, or the type of the column that it follows") @Nullable
        ColumnType type,

        @Schema(
                description = "A reference and its parent's column, whose values this one follows",
                example = "category.name")
        @Nullable
        String from,

        @Schema(description = "0, 1, 2, 3 or 6. The dimension's by default.") @Nullable
        Integer scdType,

        @Schema(description = "Replace a member's leading nulls by its first value")
        boolean backfill,

        @Schema(description = "For a part of the key: null is one of its values")
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean nullable,

        @Schema(description = "For text: the case into which its values are put") @Nullable
        LetterCase letterCase,

        @Schema(
                description =
                        "The feeds that may say it, in order of precedence. By default all, as they are listed, or none if it is followed.")
        @Nullable
        List<String> feeds,

        @Schema(description = "Other names of the input field") @Nullable
        List<String> aliases,

        @Nullable String description,

        @Schema(description = "The column's name until now. Harmless to leave in.") @Nullable
        String renamedFrom) {

    static ColumnJson of(Column column) {
        ScdType type = column.scdType();
        Column.From from = column.from();
        return new ColumnJson(
                column.name(),
                column.type(),
                from == null ? null : from.reference() + "." + from.column(),
                type == null ? null : type.number(),
                column.backfill(),
                column.nullable(),
                column.letterCase(),
                column.feeds().isEmpty() ? null : column.feeds(),
                column.aliases(),
                column.description(),
                null);
    }
}
