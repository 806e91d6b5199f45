package dev.hindsight.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hindsight.cdc.RecentlySkipped;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(description = "What failed, went stale or is behind")
record Status(
        @Schema(description = "Whether no item is `failed` or `stale`, and no retention is overdue")
        boolean healthy,

        @Schema(description = "By dimension: its feeds in the definition's order, and then its targets")
        List<Item> items,

        List<OverdueRetention> overdueRetentions,

        @Schema(
                description =
                        "Those of the last 24 hours. They belong to no dimension, and do not count against `healthy`.")
        List<RecentlySkipped.Table> skippedTables) {

    enum State {
        FAILED,
        STALE,
        BEHIND,
        OK;

        boolean isHealthy() {
            return this == BEHIND || this == OK;
        }
    }

    @Schema(name = "StatusItem", description = "A feed or a target")
    record Item(
            String dimension,

            @Schema(description = "Null for a target") @Nullable
            String feed,

            @Schema(description = "Null for a feed") @Nullable
            String target,

            State state,

            @Schema(description = "Why it is in that state, or what its last load left undone") @Nullable
            String detail,

            @JsonUnwrapped @Nullable FeedLoads loads) {}

    /** What only a feed's item has. */
    record FeedLoads(
            @Schema(
                    description =
                            "Of a feed: the latest time of its active loads. A date at day grain, and otherwise an instant in UTC.")
            @Nullable
            String lastEffectiveAt,

            @JsonIgnore @Nullable Instant lastEffectiveInstant,

            @Schema(description = "Of a feed: its last load that has ended") @Nullable
            Long lastLoadId,

            @Schema(description = "The bad rows that that load set aside")
            long rejected,

            @Schema(description = "Whether that load deleted nobody, since a rejected row could be anybody's")
            boolean deletesHeld) {}

    static Status of(List<Item> items, List<OverdueRetention> overdue, List<RecentlySkipped.Table> skipped) {
        return new Status(
                overdue.isEmpty()
                        && items.stream().allMatch(item -> item.state().isHealthy()),
                items,
                overdue,
                skipped);
    }
}
