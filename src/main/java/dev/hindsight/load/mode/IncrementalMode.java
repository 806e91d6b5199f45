package dev.hindsight.load.mode;

import dev.hindsight.load.guard.WrongTableGuard;
import dev.hindsight.load.options.LoadTime;
import dev.hindsight.load.plan.CurrentRows;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.RowPlanner;
import dev.hindsight.load.plan.SpanJoiner;
import dev.hindsight.load.row.TimedRows;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.platform.Tuning;
import org.springframework.stereotype.Component;

/** Each row holds at its own time, else at the load's. Nothing is said of other members. */
@Component
record IncrementalMode(Staging staging, WrongTableGuard wrongTable, Tuning tuning) implements Mode {

    @Override
    public LoadMode name() {
        return LoadMode.INCREMENTAL;
    }

    @Override
    public PlannedLoad plan(LoadInTurn load) {
        StagedBatch batch = staging.stage(load, new TimedRows(load));
        if (batch.summary().rows() <= tuning.fewRows()) {
            load.turn().expectFewRows();
        }
        wrongTable.check(load);
        var plan = new LoadPlan(load, batch, load.record());
        var planner = new RowPlanner(plan, staging.byMember(load, batch, MemberRules.USUAL));
        var spans = new SpanJoiner(
                plan, MemberRules.USUAL, hasCurrentRows(load) ? new CurrentRows(plan)::of : planner::asTheyAre);
        planner.plan(spans::statements);
        spans.finish();
        return () -> plan;
    }

    /**
     * Whether the rows hold from the load's time, and have their own times only as hints. So do the rejects of a full load
     * that are sent for that load's time, as they would have if they had been good.
     */
    private static boolean hasCurrentRows(LoadInTurn load) {
        return load.source().showsThePresent()
                || (load.source().isOfRejects()
                        && load.settings().time() instanceof LoadTime.Given
                        && load.chain().activeAt(load.time()).isPresent());
    }
}
