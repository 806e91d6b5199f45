package dev.hindsight.source.read;

import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** How one run differs from what its source says. The fields that are named as in {@link LoadOptions} go into its load. */
@ParameterObject
public record RunOptions(
        @Parameter(description = "The query's `:businessDate`, and the load's `effectiveAt`") @Nullable
        String businessDate,

        @Parameter(description = OVERRIDE) LoadOptions.@Nullable Duplicates duplicates,
        @Parameter(description = OVERRIDE) RowSpec.@Nullable UnknownFields unknown,
        @Parameter(description = OVERRIDE) LoadOptions.@Nullable Missing missing,
        @Parameter(description = OVERRIDE) LoadOptions.@Nullable Nulls nulls,
        @Parameter(description = OVERRIDE) @Nullable Integer maxRejects,
        @Parameter(description = OVERRIDE) @Nullable String fromColumn,
        @Parameter(description = OVERRIDE) @Nullable String keyColumns,
        @Parameter(description = OVERRIDE) @Nullable String intoColumns,
        @Parameter(description = OVERRIDE) @Nullable String toColumn,
        @Parameter(description = OVERRIDE) @Nullable String surrogateKeyColumn,
        @Parameter(description = OVERRIDE) @Nullable Boolean toInclusive,
        @Parameter(description = OVERRIDE) @Nullable String openEnd,
        @Parameter(description = OVERRIDE) LoadOptions.@Nullable Overlaps overlaps,

        @Parameter(description = LoadOptions.ALLOW_MASS_DELETE) @Nullable
        Boolean allowMassDelete,

        @Parameter(description = LoadOptions.ALLOW_MASS_UPDATE) @Nullable
        Boolean allowMassUpdate,

        @Parameter(description = LoadOptions.ALLOW_FUTURE) @Nullable
        Boolean allowFuture,

        @Parameter(description = "Store today's rows under a date before that of one of the source's loads") @Nullable
        Boolean allowBackdate,

        @Parameter(description = "Report what the run would do, store nothing and set no flag") @Nullable
        Boolean dryRun,

        @Parameter(description = LoadOptions.LABEL) @Nullable
        String label) {

    private static final String OVERRIDE = "As for a load, in place of the source's own";

    public static final RunOptions NONE = new RunOptions(
            null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
            null, null);
}
