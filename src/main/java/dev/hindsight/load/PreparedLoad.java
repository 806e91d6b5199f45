package dev.hindsight.load;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.loads.KeyCounts;
import dev.hindsight.catalog.loads.LoadContents;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.PlanInput;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Column;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.work.RecomputeJob;
import java.time.Instant;
import java.util.Optional;

/**
 * A load that has been read, planned and let through by the guards. Nothing of it is written yet.
 *
 * @param job empty if the load is a repeated snapshot that is to be ignored
 */
record PreparedLoad(PlanInput input, LoadPlan plan, Optional<RecomputeJob> job, Optional<Long> supersedes)
        implements AutoCloseable {

    /** Whether it counts, once it is made. */
    boolean isActive() {
        return job.filter(planned -> planned.ledger().isActive(input.load())).isPresent();
    }

    /** What the load does if it is ignored. */
    RecomputeResult unchanged() {
        return new RecomputeResult(Effect.leavingAlone(plan.members()), new KeyCounts(0, 0));
    }

    LoadContents contents(RecomputeResult result) {
        StagedBatch batch = input.batch();
        LoadRecord load = input.load();
        Instant time = load.position().time();
        var details = new LoadDetails(
                load.mode() == LoadMode.IMPORT ? result.importedKeys() : null,
                plan.ends(),
                load.mode() == LoadMode.FULL
                        ? new LoadDetails.OfFullLoad(
                                supersedes.orElse(null),
                                plan.sincePrevious(),
                                batch.coverage().blank().stream()
                                        .map(Column::id)
                                        .toList())
                        : null,
                plan.unmatched(),
                batch.conventions());
        StagedBatch.Summary summary = batch.summary();
        return new LoadContents(
                time,
                plan.reach().orAt(time),
                summary.rows(),
                summary.suppressed(),
                batch.rejections().count(),
                plan.members(),
                load.holdsDeletes() || (summary.hasUnreadableKey() && plan.ends() != null),
                summary.sourceTable().orElse(null),
                details);
    }

    @Override
    public void close() {
        plan.close();
        input.batch().close();
    }
}
