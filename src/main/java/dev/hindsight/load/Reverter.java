package dev.hindsight.load;

import dev.hindsight.history.Ledger;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.publish.Sample;
import dev.hindsight.recompute.Job;
import dev.hindsight.recompute.Neighbours;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.WorkList;
import dev.hindsight.store.Dimension;
import dev.hindsight.store.Effect;
import dev.hindsight.store.Journal;
import dev.hindsight.store.Load;
import dev.hindsight.store.Loads;
import dev.hindsight.store.Revision;
import dev.hindsight.store.Turn;
import dev.hindsight.store.Turns;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Takes one load out of a dimension's history. Its entries stay in the journal, and no longer count. */
@Service
class Reverter {

    private static final Logger LOG = LoggerFactory.getLogger("dev.hindsight.load");

    private final Loads loads;
    private final Turns turns;
    private final Recomputer recomputer;
    private final Neighbours neighbours;
    private final Reports reports;

    Reverter(Loads loads, Turns turns, Recomputer recomputer, Neighbours neighbours, Reports reports) {
        this.loads = loads;
        this.turns = turns;
        this.recomputer = recomputer;
        this.neighbours = neighbours;
        this.reports = reports;
    }

    LoadReport revert(Dimension dimension, long id, String revertedBy) {
        requireEnded(reports.require(dimension, id));
        LoadReport answer = turns.take(dimension, turn -> {
            Load load = reports.require(dimension, id);
            if (load.state() != Load.State.REVERTED) {
                load.revert(load.ledgerRecord()
                        .map(record -> recompute(turn, load, record, job -> recomputer.apply(turn, job)))
                        .map(effect -> turn.revise(Revision.Cause.REVERT, id, revertedBy, effect)
                                .number())
                        .orElse(null));
            }
            LoadReport report = reports.of(turn.dimension(), load);
            LoadReport.Revert revert = report.revert();
            return revert == null
                    ? report
                    : report.answering(
                            report.status(), revert.revision(), new Effect(revert.members(), revert.versions()), null);
        });
        LOG.info("load={} dimension={} status=reverted by={}", id, dimension.name(), revertedBy);
        return answer;
    }

    LoadReport preview(Dimension dimension, long id) {
        requireEnded(reports.require(dimension, id));
        return turns.take(dimension, turn -> {
            Load load = reports.require(dimension, id);
            var sample = new Sample(turn, turn.definition());
            Effect effect = load.ledgerRecord()
                    .map(record -> recompute(turn, load, record, job -> recomputer.preview(turn, job, sample)))
                    .orElseGet(() -> Effect.leavingAlone(load.batchMembers()));
            return reports.of(turn.dimension(), load)
                    .answering(LoadReport.Status.DRY_RUN, turn.dimension().revision(), effect, sample.members());
        });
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

    private Effect recompute(Turn turn, Load load, LoadRecord record, Function<Job, Effect> recomputation) {
        Ledger before = loads.ledger(turn.dimension());
        Ledger after = before.with(new LoadRecord(record.mode(), record.position(), true));
        try (WorkList work = recomputer.newWorkList()) {
            if (before.isActive(record.arrival())) {
                var journal = new Journal(turn.tables(), turn.definition());
                switch (record.mode()) {
                    case FULL -> neighbours.forAffected(turn, after, record.position(), work::add);
                    case RELOAD -> journal.forEveryMember(work::add);
                    case INCREMENTAL, CORRECTION -> journal.forMembersOf(List.of(record.arrival()), work::add);
                }
            }
            return recomputation.apply(
                    new Job(turn.definition(), after, work, new Job.Subject(record, load.batchMembers(), false)));
        }
    }
}
