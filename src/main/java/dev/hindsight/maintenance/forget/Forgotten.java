package dev.hindsight.maintenance.forget;

import dev.hindsight.catalog.FollowerEffect;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.LocalDate;
import java.util.List;

@Schema(description = "What a horizon removed, or would remove")
public record Forgotten(
        LocalDate horizon,

        @Schema(description = "The members that have no version left")
        long members,

        long versions,

        @Schema(description = "The dimension's revision afterwards")
        long revision,

        @Schema(description = "The other dimensions that changed with it")
        List<FollowerEffect> followers) {}
