package dev.hindsight.source;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hindsight.source.declared.SourceDefinition;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Schema(description = "A source, and how its runs stand")
record SourceReport(
        @Schema(description = "The feed that it loads") String feed,

        @JsonUnwrapped SourceDefinition definition,

        @Schema(description = "When the schedule fires next. It is in the past while a run is owed.") @Nullable
        Instant nextRun,

        @Nullable LastRun lastRun) {

    /** What an answer has beyond the definition. It may be sent back, to no effect. */
    static final Set<String> STATE = Set.of("feed", "nextRun", "lastRun");

    enum RunStatus {
        APPLIED,
        IGNORED,
        REVERTED,
        FAILED,
        UNCHANGED
    }

    @Schema(description = "The latest run that ended, dry runs aside")
    record LastRun(
            @Schema(description = "Null if it made no load") @Nullable
            Long loadId,

            @Schema(description = "Its load's status, or `unchanged` for a scheduled run that found nothing new")
            RunStatus status,

            @Nullable Instant finishedAt,

            @Schema(description = "Why it failed, or why its rows' sync flags could not all be set") @Nullable
            String detail) {}
}
