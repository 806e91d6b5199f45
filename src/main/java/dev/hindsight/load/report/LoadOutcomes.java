package dev.hindsight.load.report;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.ProblemBody;
import dev.hindsight.platform.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes the end of a load known: in its row if it failed, in one log line, and in the metrics. */
@Component
public class LoadOutcomes {

    private static final Logger LOG = LoggerFactory.getLogger("dev.hindsight.load");

    private final Loads loads;
    private final Dimensions dimensions;
    private final Turns turns;
    private final StoredFailures failures;
    private final TransactionTemplate transactions;
    private final MeterRegistry meters;
    private final LastSuccessGauge lastSuccess;
    private final Clock clock;

    /** A clean-up can take seconds, and the heartbeat, which fails silent loads, must not wait for it. */
    private final ExecutorService cleanUps = Threads.daemonPool("clean-up", 1);

    LoadOutcomes(
            Loads loads,
            Dimensions dimensions,
            Turns turns,
            StoredFailures failures,
            TransactionTemplate transactions,
            MeterRegistry meters,
            LastSuccessGauge lastSuccess,
            Clock clock) {
        this.loads = loads;
        this.dimensions = dimensions;
        this.turns = turns;
        this.failures = failures;
        this.transactions = transactions;
        this.meters = meters;
        this.lastSuccess = lastSuccess;
        this.clock = clock;
    }

    /** Does nothing to a load that has ended: a commit whose answer was lost may have gone through. */
    public void fail(long loadId, Problem problem) {
        transactions.executeWithoutResult(status -> loads.lock(loadId)
                .filter(Load::isUnderWay)
                .ifPresent(load -> {
                    load.fail(failures.storable(load, problem), clock.instant());
                    dimensions.findById(load.dimensionId()).ifPresent(dimension -> {
                        if (!dimension.isPopulated()) {
                            cleanUps.execute(() -> turns.cleanUpAfterFailure(dimension));
                        }
                        announce(
                                dimension,
                                LoadReports.of(
                                        dimension, load, LoadReport.Status.FAILED, Effect.NONE, List.of(), null));
                    });
                }));
    }

    @PreDestroy
    void stop() {
        cleanUps.shutdownNow();
    }

    /** Only a problem's code is logged, since its detail may quote rows. */
    public void announce(Dimension dimension, LoadReport report) {
        Instant finished = Objects.requireNonNull(report.finishedAt());
        Duration took = Duration.between(report.receivedAt(), finished);
        ProblemBody problem = report.problem();
        MemberCounts members = report.members();
        LOG.info(
                "load={} dimension={} mode={} status={} rows={} new={} updated={} deleted={} unchanged={} rejected={} feed={} ms={} by={}{}",
                report.id(),
                dimension.name(),
                Spelling.of(report.mode()),
                Spelling.of(report.status()),
                report.rows(),
                members.created(),
                members.updated(),
                members.deleted(),
                members.unchanged(),
                report.rejected(),
                report.feed(),
                took.toMillis(),
                report.loadedBy(),
                problem == null ? "" : " code=" + problem.code());
        Tags tags = Tags.of("dimension", dimension.name(), "mode", Spelling.of(report.mode()));
        meters.counter("hindsight.loads", tags.and("status", Spelling.of(report.status())))
                .increment();
        if (problem == null) {
            meters.counter("hindsight.load.rows", tags).increment((double) report.rows());
            meters.counter("hindsight.load.rejected.rows", tags).increment((double) report.rejected());
            meters.timer("hindsight.load.duration", tags).record(took);
            lastSuccess.note(dimension.name(), finished);
        } else {
            meters.counter("hindsight.load.failures", tags.and("code", problem.code()))
                    .increment();
        }
    }
}
