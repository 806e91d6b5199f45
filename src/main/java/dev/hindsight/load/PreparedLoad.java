package dev.hindsight.load;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.loads.KeyCounts;
import dev.hindsight.catalog.loads.LoadContents;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.load.mode.PlannedLoad;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.recompute.fold.RecomputeResult;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A load that is ready to be written, and what its report will say of its batch.
 *
 * @param unmatched how many of the batch's members have no real version; null unless the feed enriches
 */
record PreparedLoad(PlannedLoad planned, @Nullable Long unmatched) implements AutoCloseable {

    LoadPlan plan() {
        return planned.plan();
    }

    LoadInTurn load() {
        return plan().load();
    }

    /** The rows that it sets aside, in the batch's order. */
    Iterator<RejectedRows.OfMember> rejects() {
        return plan().batch().rejections().rows();
    }

    /** Whether it counts, once it is made. */
    boolean isActive() {
        return !planned.isIgnored() && plan().after().isActive(plan().record());
    }

    /** What the load does if it is ignored. */
    RecomputeResult unchanged() {
        return new RecomputeResult(Effect.leavingAlone(plan().members()), new KeyCounts(0, 0));
    }

    LoadContents contents(RecomputeResult result) {
        LoadPlan plan = plan();
        StagedBatch batch = plan.batch();
        StagedBatch.Summary summary = batch.summary();
        return new LoadContents(
                load().time(),
                plan.reach().orAt(load().time()),
                summary.rows(),
                summary.suppressed(),
                batch.rejections().count(),
                plan.members(),
                plan.record().holdsDeletes() || (summary.hasUnreadableKey() && plan.ends() != null),
                load().source().table().orElse(null),
                new LoadDetails(
                        planned.keyCounts(result),
                        plan.ends(),
                        planned.fullLoadDetails(),
                        unmatched,
                        planned.mergeCounts(),
                        batch.conventions()));
    }

    @Override
    public void close() {
        load().close();
    }
}
