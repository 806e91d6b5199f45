package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.load.report.Heartbeat;
import dev.hindsight.load.report.LoadOutcomes;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.load.report.RejectJson;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.platform.Failures;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.fold.RecomputeResult;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Runs a load in its turn, and records how it ended. */
@Component
record LoadRunner(
        Loads loads,
        RejectedRows rejectedRows,
        Pipeline pipeline,
        Followers followers,
        Heartbeat heartbeat,
        LoadOutcomes outcomes,
        Clock clock) {

    LoadReport run(LoadRequest request, long id, Turns.Ticket ticket) {
        LoadProgress progress = heartbeat.follow(id);
        try {
            LoadReport report = ticket.take(turn -> {
                try (PreparedLoad prepared = pipeline.prepare(turn, request, progress)) {
                    return apply(prepared, request, id);
                }
            });
            outcomes.announce(request.dimension(), report);
            return report;
        } catch (RuntimeException | OutOfMemoryError failure) {
            fail(() -> id, failure);
            throw failure;
        } finally {
            heartbeat.release(id);
        }
    }

    /** @param load is stored only if the batch passes the test */
    Optional<LoadReport> applyIf(Predicate<PolledBatch> isNews, Turn turn, LoadRequest request, Load load) {
        try (PreparedLoad prepared = pipeline.prepare(turn, request, new LoadProgress())) {
            return isNews.test(new PolledBatch(
                            prepared.rejects(), prepared.planned().onlyRepeats()))
                    ? Optional.of(apply(prepared, request, loads.save(load).id()))
                    : Optional.empty();
        }
    }

    /** @param listed gives the load's id, and lists it first if need be */
    void fail(LongSupplier listed, Throwable failure) {
        try {
            outcomes.fail(listed.getAsLong(), Failures.asProblem(failure));
        } catch (RuntimeException outage) {
            // A load that is listed falls silent, and is failed for that once the database is back.
            failure.addSuppressed(outage);
        }
    }

    /** @param load is not stored */
    LoadReport preview(Turn turn, LoadRequest request, Load load) {
        turn.undoAtEnd();
        try (PreparedLoad prepared = pipeline.prepare(turn, request, new LoadProgress())) {
            var sample = new ChangePreview(turn.definition(), turn.time());
            RecomputeResult result = pipeline.preview(prepared, sample);
            var preview = new LoadReport.Preview(
                    sample.members(),
                    prepared.plan().ends() == null ? null : prepared.plan().unmetEnds(),
                    RejectJson.sample(prepared.rejects()));
            return finish(load, prepared, result, List.of())
                    .asDryRun(turn.dimension().revision(), result.effect(), followers.preview(turn), preview);
        }
    }

    private LoadReport apply(PreparedLoad prepared, LoadRequest request, long id) {
        Turn turn = prepared.load().turn();
        RecomputeResult result = pipeline.apply(prepared);
        rejectedRows.add(turn.dimension(), id, prepared.rejects());
        List<FollowerEffect> followed = prepared.planned().isIgnored()
                ? List.of()
                : followers
                        .revise(turn, Revision.Cause.LOAD, id, request.loadedBy(), result.effect())
                        .followers();
        // The load's row is locked last, since the heartbeat must be able to write to it until then.
        Load load = loads.lock(id)
                .filter(Load::isUnderWay)
                .orElseThrow(
                        () -> ErrorCode.UNAVAILABLE.problem(
                                "This instance was silent for so long that the load was given up. Nothing was stored. Send it again."));
        return finish(load, prepared, result, followed);
    }

    private LoadReport finish(Load load, PreparedLoad prepared, RecomputeResult result, List<FollowerEffect> followed) {
        Dimension dimension = prepared.load().turn().dimension();
        load.finish(
                prepared.planned().isIgnored() ? Load.State.IGNORED : Load.State.APPLIED,
                dimension,
                prepared.contents(result),
                clock.instant());
        return LoadReports.of(
                dimension, load, LoadReports.status(load, prepared.isActive()), result.effect(), followed, null);
    }
}
