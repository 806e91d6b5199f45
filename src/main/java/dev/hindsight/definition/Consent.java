package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the sender of a definition has agreed to.
 *
 * @param plannedRevision the revision of the dry run that they saw, which is 0 for a dimension that did not exist
 * @param maxLostKeys the most surrogate keys that may be retired or show other values, in followers too
 */
record Consent(
        boolean allowLoss,
        @Nullable Long plannedRevision,
        @Nullable Long maxLostKeys) {

    static final Consent TO_ANYTHING = new Consent(true, null, null);

    /** A definition replaces the stored one whole, and would undo unseen what somebody else has changed. */
    void checkStillPlanned(Dimension dimension, Revisions revisions) {
        if (plannedRevision != null && revisions.isDefinedAfter(dimension.id(), plannedRevision)) {
            throw outdated("Somebody has changed the definition since the plan, which was made at revision "
                    + plannedRevision);
        }
    }

    void checkPlannedAsNew() {
        if (plannedRevision != null && plannedRevision > 0) {
            throw outdated("The dimension has been dropped since the plan");
        }
    }

    /** Checks a retention that would forget what held only before this time. */
    void checkNoOlderRows(Dimension dimension, Instant horizon, Loads loads) {
        if (plannedRevision != null && loads.hasOlderRowsSince(dimension.id(), plannedRevision, horizon)) {
            throw outdated("The loss has grown since the plan, by a load of rows that the retention would forget");
        }
    }

    void check(List<String> losses, long lostKeys) {
        if (losses.isEmpty()) {
            return;
        }
        String lost = "This would " + String.join(" and ", losses);
        if (maxLostKeys != null && lostKeys > maxLostKeys) {
            throw outdated("The loss has grown since the plan, which showed %d surrogate keys. %s"
                    .formatted(maxLostKeys, lost));
        }
        if (!allowLoss) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    lost + ". If that is meant, send allowLoss=true. dryRun=true shows the counts first.");
        }
    }

    private static Problem outdated(String cause) {
        return ErrorCode.INCOMPATIBLE_DEFINITION.problem(cause + ". This definition was not applied. Plan again.");
    }
}
