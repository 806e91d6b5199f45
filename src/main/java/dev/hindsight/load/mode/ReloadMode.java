package dev.hindsight.load.mode;

import dev.hindsight.load.guard.LostHistoryGuard;
import dev.hindsight.load.guard.MassDeleteGuard;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.RowPlanner;
import dev.hindsight.load.plan.SpanJoiner;
import dev.hindsight.load.row.TimedRows;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.work.AffectedMembers;
import org.springframework.stereotype.Component;

/** Sets every earlier load of its feed aside, and then reads its rows as an incremental load does. */
@Component
record ReloadMode(Staging staging, AffectedMembers affected, LostHistoryGuard lostHistory, MassDeleteGuard massDelete)
        implements Mode {

    @Override
    public LoadMode name() {
        return LoadMode.RELOAD;
    }

    @Override
    public PlannedLoad plan(LoadInTurn load) {
        StagedBatch batch = staging.stage(load, new TimedRows(load));
        ExternalSorter setAside = load.newSorter();
        affected.ofReload(load.turn(), load.feed(), setAside::add);
        var plan = new LoadPlan(load, batch, load.record());
        var planner = new RowPlanner(plan, staging.byMember(load, batch, MemberRules.USUAL));
        var spans = new SpanJoiner(plan, MemberRules.USUAL, planner::asTheyAre);
        planner.plan(setAside.sorted(), spans::statements);
        spans.finish();
        lostHistory.checkReplacingTheFeed(plan);
        massDelete.check(plan, load.turn().time());
        return () -> plan;
    }
}
