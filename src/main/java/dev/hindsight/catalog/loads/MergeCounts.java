package dev.hindsight.catalog.loads;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(description = "A merge load's rows, by what they did when it ran")
public record MergeCounts(
        @Schema(description = "Rows that merged their member into another than before")
        long merged,

        @Schema(description = "Rows that ended a merge") long unmerged,

        @Schema(description = "Rows that repeated what was so, or that a later row outranks")
        long unchanged,

        @Schema(description = "Rows, among all those, that name a key with no version")
        long unmatched) {}
