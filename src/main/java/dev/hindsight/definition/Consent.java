package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.model.problem.ErrorCode;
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
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    "The definition of %s has changed since the plan, which was made at revision %d. Nothing was applied. Plan again."
                            .formatted(dimension.name(), plannedRevision));
        }
    }

    void check(List<String> losses, long lostKeys) {
        if (losses.isEmpty()) {
            return;
        }
        String lost = "This would " + String.join(" and ", losses);
        if (maxLostKeys != null && lostKeys > maxLostKeys) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    "The loss has grown since the plan, which showed %d surrogate keys. %s. Nothing was applied. Plan again."
                            .formatted(maxLostKeys, lost));
        }
        if (!allowLoss) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    lost + ". If that is meant, send allowLoss=true. dryRun=true shows the counts first.");
        }
    }
}
