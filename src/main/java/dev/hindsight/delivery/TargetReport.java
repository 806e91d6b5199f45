package dev.hindsight.delivery;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Schema(description = "A target, and how it stands")
record TargetReport(
        @Schema(example = "mart") String id,
        @JsonUnwrapped TargetDefinition definition,

        @Schema(description = "The revision that the table holds. Null until it is filled.") @Nullable
        Long revision,

        Status status,

        @Schema(description = "Why it is behind, or why its last run failed") @Nullable
        String detail,

        @Schema(description = "When the table was last found or made up to date") @Nullable
        Instant checkedAt) {

    /** What an answer has beyond the definition. It may be sent back, to no effect. */
    static final Set<String> STATE = Set.of("id", "revision", "status", "detail", "checkedAt");

    enum Status {
        CURRENT,
        BEHIND,
        FAILED
    }
}
