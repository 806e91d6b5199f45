package dev.hindsight.catalog.loads;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(description = "The rows whose ends do not meet their member's next row")
public record EndCounts(
        @Schema(description = "Those that reached into it, and were trimmed")
        long overlaps,

        @Schema(description = "Those that end before it, which deletes the member in between")
        long gaps,

        @Schema(description = "Those that have no next row, which deletes the member")
        long deletes) {}
