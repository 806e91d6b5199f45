package dev.hindsight.load.mode;

import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.full.Baseline;
import dev.hindsight.load.full.Extract;
import dev.hindsight.load.full.FullLoadPlanner;
import dev.hindsight.load.full.ListedRows;
import dev.hindsight.load.full.OmittedValues;
import dev.hindsight.load.full.SincePrevious;
import dev.hindsight.load.guard.LostHistoryGuard;
import dev.hindsight.load.guard.MassDeleteGuard;
import dev.hindsight.load.guard.MassUpdateGuard;
import dev.hindsight.load.guard.WrongTableGuard;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.skip.Skipping;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Guards;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.work.AffectedMembers;
import dev.hindsight.recompute.work.TaskChunks;
import java.util.List;
import org.springframework.stereotype.Component;

/** The batch is a whole extract at the load's time. The members that it lacks are deleted. */
@Component
record FullMode(
        Staging staging,
        Skipping skipping,
        AffectedMembers affected,
        TaskChunks chunks,
        Loads loads,
        WrongTableGuard wrongTable,
        LostHistoryGuard lostHistory,
        MassDeleteGuard massDelete,
        MassUpdateGuard massUpdate)
        implements Mode {

    @Override
    public LoadMode name() {
        return LoadMode.FULL;
    }

    @Override
    public PlannedLoad plan(LoadInTurn load) {
        var rows = new ListedRows(load);
        var baseline = new Baseline(load, affected);
        Extract extract = skipping.stage(load, rows, baseline)
                .orElseGet(() -> Extract.whole(staging.stage(load, rows), baseline));
        StagedBatch batch = extract.batch();
        rows.refuseMissingColumns(batch);
        wrongTable.check(load);

        var plan = new LoadPlan(load, batch, baseline.recordOf(batch));
        var omitted = new OmittedValues(load, batch);
        var sincePrevious = new SincePrevious(plan, baseline, loads);
        ExternalSorter differences = new FullLoadPlanner(plan, baseline, extract, omitted, sincePrevious)
                .plan(staging.byMember(load, batch, omitted));

        boolean isIgnored = load.chain().activeAt(load.time()).isPresent()
                && load.definition().guardsOf(load.feed()).repeatedSnapshot() == Guards.RepeatedSnapshot.IGNORE;
        if (!isIgnored) {
            lostHistory.checkReplacingAFullLoad(plan);
            massDelete.check(plan, load.time());
            massUpdate.check(plan);
        }
        var details = new LoadDetails.OfFullLoad(
                baseline.superseded()
                        .filter(any -> !isIgnored)
                        .map(other -> idOf(other, load))
                        .orElse(null),
                sincePrevious.counts(chunks),
                batch.coverage().blank().stream().map(Column::id).toList());
        return new PlannedFullLoad(
                plan, isIgnored, details, () -> extract.whenWritten().accept(differences));
    }

    private long idOf(Position other, LoadInTurn load) {
        return loads.findByArrival(load.turn().dimension().id(), List.of(other.arrival()))
                .get(0)
                .id();
    }

    private record PlannedFullLoad(
            LoadPlan plan, boolean isIgnored, LoadDetails.OfFullLoad fullLoadDetails, Runnable rest)
            implements PlannedLoad {

        @Override
        public void writeTheRest() {
            rest.run();
        }
    }
}
