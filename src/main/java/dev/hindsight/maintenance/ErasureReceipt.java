package dev.hindsight.maintenance;

import dev.hindsight.catalog.FollowerEffect;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

@Schema(description = "What an erasure removed, or would remove. It does not name the member.")
record ErasureReceipt(
        @Schema(description = "The member's versions or, with `columns`, those that showed a value in one of them")
        long versions,

        @Schema(description = "The same for what loads had stored about it, reverted ones too")
        long observations,

        @Schema(description = "The columns whose values went: all, for a whole member")
        List<String> columns,

        @Schema(description = "The dimension's revision afterwards")
        long revision,

        @Schema(description = "The other dimensions that changed with it")
        List<FollowerEffect> followers) {

    ErasureReceipt(long versions, long observations, List<String> columns, long revision) {
        this(versions, observations, columns, revision, List.of());
    }

    ErasureReceipt plus(ErasureReceipt other) {
        return new ErasureReceipt(versions + other.versions, observations + other.observations, columns, revision);
    }

    ErasureReceipt at(long newRevision, List<FollowerEffect> followed) {
        return new ErasureReceipt(versions, observations, columns, newRevision, followed);
    }
}
