package dev.hindsight.definition;

import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.REQUIRED;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.model.definition.Reference;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

@Schema(name = "Reference", description = "Columns that hold the key of a member's parent")
record ReferenceJson(
        @Schema(description = "What a column's `from` calls it", requiredMode = REQUIRED)
        @JsonSetter(nulls = Nulls.FAIL)
        String name,

        @Schema(description = "The parent's dimension, which may be this one", requiredMode = REQUIRED)
        @JsonSetter(nulls = Nulls.FAIL)
        String dimension,

        @Schema(
                description = "One for each column of the parent's key, in its order and of its type",
                requiredMode = REQUIRED)
        @JsonSetter(nulls = Nulls.FAIL)
        List<String> columns) {

    static ReferenceJson of(Reference reference, String ownDimension) {
        return new ReferenceJson(reference.name(), reference.dimensionFrom(ownDimension), reference.columns());
    }
}
