package dev.hindsight.load.mode;

import dev.hindsight.load.guard.WrongTableGuard;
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
                plan, MemberRules.USUAL, load.hasCurrentRows() ? new CurrentRows(plan)::of : planner::asTheyAre);
        planner.plan(spans::statements);
        spans.finish();
        return () -> plan;
    }
}
