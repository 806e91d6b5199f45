package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.FollowerEffect;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

@Schema(description = "What an erasure removed, or would remove. It names no member.")
record ErasureReceipt(
        @Schema(
                description =
                        "The members that were erased, whole or in `columns`. One that was erased before does not count.")
        long members,

        @Schema(description = "The keys that no load has named")
        long unknown,

        @Schema(description = "The members' versions or, with `columns`, those that showed a value in one of them")
        long versions,

        @Schema(description = "The same for what loads had stored about them, reverted ones too")
        long observations,

        @Schema(description = "The columns whose values went: all, for whole members")
        List<String> columns,

        @Schema(description = "The dimension's revision afterwards")
        long revision,

        @Schema(description = "The other dimensions that changed with it")
        List<FollowerEffect> followers,

        @Schema(
                description =
                        "The targets that still hold what was erased: the dimension's own by id, and a follower's as `dimension/id`")
        List<String> pendingTargets) {}
