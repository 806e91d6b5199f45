package dev.hindsight.delivery;

import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.rows.Extent;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

@ParameterObject
record TargetRunOptions(
        @Parameter(description = "Compare every row, and so undo changes that were made to the table by hand") @Nullable
        Boolean rebuild,

        @Parameter(description = "Replace the keys that a newly listed table of facts has, where a lookup gives others")
        @Nullable
        Boolean allowLoss,

        @Parameter(description = "Count the facts that would change, and write nothing") @Nullable
        Boolean dryRun) {

    Extent extent() {
        return Boolean.TRUE.equals(rebuild) ? Extent.WHOLE : Extent.CHANGES;
    }

    FactRules factRules() {
        return FactRules.requested(Boolean.TRUE.equals(allowLoss), Boolean.TRUE.equals(dryRun));
    }
}
