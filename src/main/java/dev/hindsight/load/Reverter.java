package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.work.AffectedMembers;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.merge.MergeRows;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Takes one load out of a dimension's history. Its entries stay in the journal, and no longer count. */
@Service
record Reverter(
        Ledgers ledgers,
        Turns turns,
        Recomputer recomputer,
        Followers followers,
        AffectedMembers affectedMembers,
        LoadReports reports) {

    private static final Logger LOG = LoggerFactory.getLogger("dev.hindsight.load");

    LoadReport revert(Dimension dimension, long id, String revertedBy) {
        requireEnded(reports.require(dimension, id));
        LoadReport answer = turns.take(dimension, turn -> {
            Load load = reports.require(dimension, id);
            requireRemembered(turn.dimension(), load);
            if (load.state() != Load.State.REVERTED) {
                load.revert(load.ledgerRecord()
                        .map(record -> recompute(turn, load, record, job -> recomputer.apply(turn, job)))
                        .map(effect -> followers
                                .revise(turn, Revision.Cause.REVERT, id, revertedBy, effect)
                                .number())
                        .orElse(null));
            }
            LoadReport report = reports.of(turn.dimension(), load);
            LoadReport.Revert revert = report.revert();
            return revert == null ? report : report.withCountsOf(revert);
        });
        LOG.info("load={} dimension={} status=reverted by={}", id, dimension.name(), revertedBy);
        return answer;
    }

    LoadReport preview(Dimension dimension, long id) {
        requireEnded(reports.require(dimension, id));
        return turns.take(dimension, turn -> {
            Load load = reports.require(dimension, id);
            requireRemembered(turn.dimension(), load);
            turn.undoAtEnd();
            var sample = new ChangePreview(turn.definition(), turn.time());
            Effect effect = load.ledgerRecord()
                    .map(record -> recompute(turn, load, record, job -> recomputer.preview(turn, job, sample)))
                    .orElseGet(() -> Effect.leavingAlone(load.batchMembers()));
            return reports.of(turn.dimension(), load)
                    .asDryRun(
                            turn.dimension().revision(),
                            effect,
                            followers.preview(turn),
                            new LoadReport.Preview(sample.members(), null, List.of()));
        });
    }

    private static void requireRemembered(Dimension dimension, Load load) {
        if (dimension.horizon().filter(load::reachesBefore).isPresent()) {
            throw ErrorCode.FORGOTTEN.problem(
                    ("Load %d cannot be reverted, since what it said or replaced up to the horizon, %s, is forgotten."
                                    + " To change what holds from then on, send a correction.")
                            .formatted(load.id(), dimension.horizonDay()));
        }
    }

    private static void requireEnded(Load load) {
        if (load.isUnderWay()) {
            throw ErrorCode.IN_PROGRESS.problem("Load " + load.id() + " has not finished. Revert it once it has.");
        }
        if (load.state() == Load.State.FAILED) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "Load " + load.id() + " failed and stored nothing, so there is nothing to revert.");
        }
    }

    private Effect recompute(
            Turn turn, Load load, LoadRecord record, Function<RecomputeJob, RecomputeResult> recomputation) {
        if (record.mode() == LoadMode.MERGE) {
            recomputer.regroup(
                    turn,
                    regrouping -> new MergeRows(turn.tables())
                            .revert(record.arrival(), turn.nextRevision(), regrouping::add));
        }
        Ledger before = ledgers.of(turn.dimension());
        Ledger after = before.with(record.asReverted());
        try (WorkList work = recomputer.newWorkList(turn)) {
            if (before.isActive(record)) {
                affectedMembers.ofRevert(turn, after, record, work::add);
            }
            return recomputation
                    .apply(new RecomputeJob(
                            turn.definition(), after, work, new RecomputeJob.Reverting(record, load.batchMembers())))
                    .effect();
        }
    }
}
