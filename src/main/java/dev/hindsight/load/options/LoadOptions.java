package dev.hindsight.load.options;

import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.LoadMode;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A load's parameters as a request gives them. Null stands for one that was not given. A new parameter goes here, and
 * into {@link LoadSettings} in its typed form.
 */
@ParameterObject
public record LoadOptions(
        @Parameter(description = "`incremental` by default") @Nullable
        LoadMode mode,

        @Parameter(
                description = "The load's date or time. By default, the moment it gets its turn.",
                example = "2024-03-01")
        @Nullable
        String effectiveAt,

        @Parameter(description = "The feed whose load this is. `main` by default.") @Nullable
        String feed,

        @Parameter(description = "For rows of one member and time that differ. Refused by default.") @Nullable
        Duplicates duplicates,

        @Parameter(description = "For fields that match no column. Refused by default.")
        RowSpec.@Nullable UnknownFields unknown,

        @Parameter(description = "For columns that a full batch or a change event lacks. Refused by default.") @Nullable
        Missing missing,

        @Parameter(description = "With `keep`, a null says nothing, as an omitted field does. Not for a full load.")
        @Nullable
        Nulls nulls,

        @Parameter(
                description =
                        "How many bad rows to set aside instead of refusing the load: 0 by default, at most 100,000")
        @Nullable
        Integer maxRejects,

        @Parameter(
                description =
                        "In an import, the field with each row's start, by default the dimension's name for `valid_from`. In a merge, the field with its time.")
        @Nullable
        String fromColumn,

        @Parameter(
                description =
                        "In a merge, the fields with the member that is merged, joined by commas. By default the key's columns.")
        @Nullable
        String keyColumns,

        @Parameter(
                description =
                        "In a merge, the fields with the member that it is merged into. By default `_into_` before each of the key's columns.")
        @Nullable
        String intoColumns,

        @Parameter(
                description =
                        "In an import, the field with each row's end. By default the dimension's name for `valid_to`.")
        @Nullable
        String toColumn,

        @Parameter(
                description =
                        "In an import, the field with the keys that facts hold. By default the dimension's name for `surrogate_key`.")
        @Nullable
        String surrogateKeyColumn,

        @Parameter(
                description =
                        "Whether a row's end is its last valid moment. False by default, but in an import as the definition's `validTo`.")
        @Nullable
        Boolean toInclusive,

        @Parameter(description = "One more date that means no end") @Nullable
        String openEnd,

        @Parameter(
                description =
                        "For a row that reaches into its member's next one: `trim` ends it there. Refused by default.")
        @Nullable
        Overlaps overlaps,

        @Parameter(description = ALLOW_MASS_DELETE) @Nullable
        Boolean allowMassDelete,

        @Parameter(description = ALLOW_MASS_UPDATE) @Nullable
        Boolean allowMassUpdate,

        @Parameter(description = ALLOW_FUTURE) @Nullable Boolean allowFuture,

        @Parameter(description = "Report what the load would do, and store nothing") @Nullable
        Boolean dryRun,

        @Parameter(description = LABEL) @Nullable String label) {

    // Descriptions that a source's run shares.
    public static final String ALLOW_MASS_DELETE = "Accept a batch that lacks many of the living members";
    public static final String ALLOW_MASS_UPDATE =
            "Accept a full batch with a blank column, or that changes many of the living members";
    public static final String ALLOW_FUTURE = "Accept times more than 24 hours ahead";
    public static final String LABEL = "Free text, such as a job's run id";

    public enum Duplicates {
        REFUSE,
        LAST,
        FIRST
    }

    public enum Missing {
        REFUSE,
        NULL,
        KEEP
    }

    public enum Nulls {
        OVERWRITE,
        KEEP
    }

    public enum Overlaps {
        REFUSE,
        TRIM
    }

    /** The mapper has a class of its own, since the OpenAPI document would list a static field's own fields as parameters. */
    private static final class Fields {
        static final JsonMapper JSON = JsonMapper.builder()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }

    /** The options that a record, or a map, has under the same names. */
    public static LoadOptions in(Object fields) {
        return Fields.JSON.convertValue(fields, LoadOptions.class);
    }

    /** These options, with each that was not given taken from the others. */
    public LoadOptions orElse(LoadOptions others) {
        return in(given(others).setAll(given(this)));
    }

    /** The fields of a record that are not null. */
    public static ObjectNode given(Record options) {
        ObjectNode fields = Fields.JSON.valueToTree(options);
        return fields.removeNulls();
    }
}
