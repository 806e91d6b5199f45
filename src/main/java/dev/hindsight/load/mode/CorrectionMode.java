package dev.hindsight.load.mode;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.guard.WrongTableGuard;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.RowPlanner;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.row.TimedRows;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import java.util.List;
import org.springframework.stereotype.Component;

/** Each row holds over a range, whatever other loads say. */
@Component
record CorrectionMode(Staging staging, WrongTableGuard wrongTable) implements Mode {

    @Override
    public LoadMode name() {
        return LoadMode.CORRECTION;
    }

    @Override
    public PlannedLoad plan(LoadInTurn load) {
        StagedBatch batch = staging.stage(load, new CorrectingRows(load));
        wrongTable.check(load);
        var plan = new LoadPlan(load, batch, load.record());
        var planner = new RowPlanner(plan, staging.byMember(load, batch, MemberRules.USUAL));
        // A load's corrections are laid over each other in the order of their rows, so their sequences decide that
        // order.
        planner.plan((member, own) -> planner.asTheyAre(
                own.rows().stream().sorted(StagedRow.BY_SEQUENCE).toList()));
        return () -> plan;
    }

    private static final class CorrectingRows extends TimedRows {

        CorrectingRows(LoadInTurn load) {
            super(load);
        }

        @Override
        protected Statement statement(InputRow row, Statement.Timed usual, List<RowFault> faults) {
            return new Statement.Correction(
                    usual.time(), times.endOfCorrection(row, usual.time(), faults), usual.change());
        }
    }
}
