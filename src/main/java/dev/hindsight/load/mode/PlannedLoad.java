package dev.hindsight.load.mode;

import dev.hindsight.catalog.loads.KeyCounts;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.MergeCounts;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.recompute.fold.RecomputeResult;
import org.jspecify.annotations.Nullable;

/** A load that has been read, planned and let through by the guards. Most modes add nothing to the plan. */
public interface PlannedLoad {

    LoadPlan plan();

    /** Whether it is only to be listed, as a repeated snapshot may be. */
    default boolean isIgnored() {
        return false;
    }

    /** Whether its rows are known to say nothing new, so that a poll needs no load. */
    default boolean onlyRepeats() {
        return false;
    }

    /** New surrogate keys start above this. */
    default long highestImportedKey() {
        return 0;
    }

    /** Comes before its members are recomputed, since that reads what it writes. A dry run does this too, and undoes it. */
    default void writeFirst() {}

    /** Follows the writing of the members' journals and versions, in the same transaction. */
    default void writeTheRest() {}

    default @Nullable KeyCounts keyCounts(RecomputeResult result) {
        return null;
    }

    default @Nullable MergeCounts mergeCounts() {
        return null;
    }

    default LoadDetails.@Nullable OfFullLoad fullLoadDetails() {
        return null;
    }
}
