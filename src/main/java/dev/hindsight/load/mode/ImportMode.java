package dev.hindsight.load.mode;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.KeyCounts;
import dev.hindsight.load.guard.WrongTableGuard;
import dev.hindsight.load.imports.ImportedKeyIndex;
import dev.hindsight.load.imports.ImportedRows;
import dev.hindsight.load.imports.MissingStarts;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.RowPlanner;
import dev.hindsight.load.plan.SpanJoiner;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.store.erasure.ErasedKeys;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The rows are the versions of an existing history table, and keep their surrogate keys. */
@Component
record ImportMode(Staging staging, WrongTableGuard wrongTable) implements Mode {

    @Override
    public LoadMode name() {
        return LoadMode.IMPORT;
    }

    @Override
    public PlannedLoad plan(LoadInTurn load) {
        var rows = new ImportedRows(load);
        StagedBatch batch = staging.stage(load, rows);
        rows.refuseUnseenFields(batch);
        wrongTable.check(load);
        Map<MemberKey, RowError> conflicts = rows.keys().conflicts(load);
        var plan = new LoadPlan(load, batch, load.record());
        var rules = new MissingStarts(load, rows, batch);
        var planner = new RowPlanner(plan, staging.byMember(load, batch, rules));
        var spans = new SpanJoiner(plan, rules, planner::asTheyAre);
        planner.plan((member, own) -> {
            RowError conflict = conflicts.get(member);
            if (conflict != null) {
                batch.rejections()
                        .rejectAll(member, own.all(), List.of(new RowFault(ErrorCode.KEY_CONFLICT, conflict)));
                return List.of();
            }
            return spans.statements(member, own);
        });
        spans.finish();
        return new PlannedImport(plan, rows.keys());
    }

    private record PlannedImport(LoadPlan plan, ImportedKeyIndex keys) implements PlannedLoad {

        @Override
        public long highestImportedKey() {
            return keys.highest();
        }

        @Override
        public void writeTheRest() {
            Turn turn = plan.load().turn();
            var erasedKeys = new ErasedKeys(turn.tables());
            if (!erasedKeys.isEmpty()) {
                keys.forAll(some -> erasedKeys.revive(some, turn.nextRevision()));
            }
            erasedKeys.addUnknownMembers(keys.ofUnknownMembers(), turn.nextRevision());
        }

        @Override
        public KeyCounts keyCounts(RecomputeResult result) {
            return result.importedKeys();
        }
    }
}
