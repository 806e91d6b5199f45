package dev.hindsight.recompute;

import dev.hindsight.history.Ledger;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Tick;
import java.util.List;

/**
 * What to recompute, and why.
 *
 * @param ledger as it is once the change is made
 */
public record RecomputeJob(Definition definition, Ledger ledger, WorkList work, Reason reason) {

    public sealed interface Reason {}

    public sealed interface OfLoad extends Reason {
        LoadRecord load();

        /** How many members its batch has. */
        long members();
    }

    /** A redefinition, a check, a repair or an inferred member. */
    public record NoLoad() implements Reason {}

    /**
     * A new load.
     *
     * @param highestImportedKey above which new keys start; 0 if it imports none
     */
    public record Applying(LoadRecord load, long members, Placement placement, long highestImportedKey)
            implements OfLoad {}

    public record Reverting(LoadRecord load, long members) implements OfLoad {}

    /** Where a new load's statements fall among the stored ones. */
    public sealed interface Placement {

        /** Each member is folded from its whole journal. */
        record Anywhere() implements Placement {}

        /**
         * After everything else of its feed, so that members can be carried on from their last versions.
         *
         * @param exceptLoads the arrivals of the loads that may come later; their members are folded whole
         * @param lastEarlierTick that any of the feed's other loads reaches
         */
        record Last(List<Long> exceptLoads, Tick lastEarlierTick) implements Placement {}
    }

    public RecomputeJob(Definition definition, Ledger ledger, WorkList work) {
        this(definition, ledger, work, new NoLoad());
    }
}
