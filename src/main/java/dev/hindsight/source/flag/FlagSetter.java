package dev.hindsight.source.flag;

import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import dev.hindsight.remote.read.RemoteSessions;
import dev.hindsight.source.declared.SourceLoads;
import dev.hindsight.source.declared.Sources;
import dev.hindsight.source.read.Run;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Sets the sync flags of the rows that a run has loaded. The load has committed, so no failure here is the run's. */
@Component
public class FlagSetter {

    private static final Logger LOG = LoggerFactory.getLogger(FlagSetter.class);

    private final Turns turns;
    private final Sources sources;
    private final SourceLoads sourceLoads;
    private final RemoteSessions sessions;
    private final StoredFailures failures;

    FlagSetter(
            Turns turns, Sources sources, SourceLoads sourceLoads, RemoteSessions sessions, StoredFailures failures) {
        this.turns = turns;
        this.sources = sources;
        this.sourceLoads = sourceLoads;
        this.sessions = sessions;
        this.failures = failures;
    }

    /**
     * Takes a turn, and leaves the flags to a later run if one has loaded meanwhile. That run may have loaded another
     * state of a row that has since changed back, and which must stay pending.
     */
    public void setDone(Run run, PendingRows.Loaded rows, LoadReport load) {
        long revision = Objects.requireNonNull(load.revision());
        try {
            turns.take(run.dimension(), turn -> {
                if (turn.dimension().revision() == revision
                        || !sourceLoads.existsAfter(
                                run.dimension().id(), run.feed().id(), revision)) {
                    sessions.run(run.source().definition().connection(), rows::setDone);
                }
                return turn;
            });
        } catch (RuntimeException failure) {
            note(run, Objects.requireNonNull(load.id()), failure);
        }
    }

    private void note(Run run, long loadId, RuntimeException failure) {
        Problem problem = Failures.asLoggedProblem(failure, "Setting the sync flags of load " + loadId);
        LOG.warn(
                "load={} dimension={} code={}: its sync flags were not all set. GET the source to see why.",
                loadId,
                run.dimension().name(),
                problem.code().code());
        try {
            sources.noteFlagFailure(
                    run.source().id(),
                    loadId,
                    "The rows were loaded, but not all flags were set, so the next run reads them again. "
                            + failures.storable(run.dimension().id(), problem.detail()));
        } catch (RuntimeException outage) {
            LOG.warn(
                    "load={}: the reason could not be stored: {}",
                    loadId,
                    Failures.asProblem(outage).detail());
        }
    }
}
