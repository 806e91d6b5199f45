package dev.hindsight.query.audit;

import dev.hindsight.model.LoadMode;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(name = "Observation", description = "What one load said of a member")
record ObservationJson(
        @Schema(description = "Null for the member's state at the horizon, and where a fact made it an inferred one")
        @Nullable
        Long loadId,

        @Nullable LoadMode mode,
        @Nullable String feed,
        @Schema(description = "Whether the load counts") boolean active,

        @Schema(description = "The exact time that it gave, or the horizon if that is later")
        Instant effectiveAt,

        @Schema(description = "The own time of a full row, or of one that a watermark read") @Nullable
        String ownTime,

        @Schema(description = "The end of a correction") @Nullable
        String validTo,

        @Schema(description = "The parts of its sequence, joined by colons") @Nullable
        String sequence,

        @Schema(description = "By a delete, or by a full load that lacked the member")
        boolean deleted,

        @Schema(description = "Whether a full load rejected the member's row, and so said nothing")
        boolean rejected,

        @Schema(description = "The columns that it said something of")
        Map<String, @Nullable Object> attributes) {}
