package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.load.report.Heartbeat;
import dev.hindsight.load.report.LoadOutcomes;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import dev.hindsight.model.When;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Threads;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;

/** A load's life: it is recorded, waits for its turn, runs, and ends as applied, ignored or failed. */
@Service
public class Loader {

    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(30);
    private static final Duration TWIN_POLL = Duration.ofMillis(100);

    /** @param repeat whether the load is an earlier request's, which holds the same idempotency key */
    private record Admitted(Load load, boolean repeat) {}

    private final Loads loads;
    private final Dimensions dimensions;
    private final Turns turns;
    private final Pipeline pipeline;
    private final LoadReports reports;
    private final Heartbeat heartbeat;
    private final LoadOutcomes outcomes;
    private final Clock clock;
    private final ExecutorService background = Threads.daemonPool("load");

    Loader(
            Loads loads,
            Dimensions dimensions,
            Turns turns,
            Pipeline pipeline,
            LoadReports reports,
            Heartbeat heartbeat,
            LoadOutcomes outcomes,
            Clock clock) {
        this.loads = loads;
        this.dimensions = dimensions;
        this.turns = turns;
        this.pipeline = pipeline;
        this.reports = reports;
        this.heartbeat = heartbeat;
        this.outcomes = outcomes;
        this.clock = clock;
    }

    /**
     * Returns once the load is committed, or once a dry run has its answer.
     *
     * @throws Problem if the load is refused, which it is then listed with
     */
    public LoadReport load(LoadRequest request) {
        try (Turns.Ticket ticket = turns.reserve(request.dimension())) {
            return load(request, ticket);
        }
    }

    LoadReport load(LoadRequest request, Turns.Ticket ticket) {
        if (request.options().isDryRun()) {
            return ticket.take(() -> {}, turn -> dryRun(turn, request));
        }
        Admitted admitted = admit(request);
        while (admitted.repeat() && admitted.load().isUnderWay()) {
            LockSupport.parkNanos(TWIN_POLL.toNanos());
            admitted = admit(request);
        }
        return admitted.repeat()
                ? reports.firstAnswer(request.dimension(), admitted.load())
                : run(request, admitted.load().id(), ticket);
    }

    /**
     * Returns once the load is recorded.
     *
     * @param ended runs after its turn, with its report if it was committed just now; not at all if this throws
     */
    public LoadReport start(LoadRequest request, Consumer<Optional<LoadReport>> ended) {
        Turns.Ticket ticket = turns.reserve(request.dimension());
        try {
            return start(request, ticket, ended);
        } catch (RuntimeException refusal) {
            ticket.close();
            throw refusal;
        }
    }

    /** Takes the ticket over, unless it throws. */
    LoadReport start(LoadRequest request, Turns.Ticket ticket, Consumer<Optional<LoadReport>> ended) {
        Admitted admitted = admit(request);
        LoadReport report = reports.firstAnswer(request.dimension(), admitted.load());
        if (!admitted.repeat()) {
            ticket.getInLine();
        }
        background.execute(() -> {
            Optional<LoadReport> committed = Optional.empty();
            try (ticket) {
                committed = admitted.repeat()
                        ? committed
                        : Optional.of(run(request, admitted.load().id(), ticket));
            } catch (RuntimeException failure) {
                if (Failures.asProblem(failure).code() == ErrorCode.INTERNAL_ERROR) {
                    LOG.error("Load {} failed", admitted.load().id(), failure);
                }
            } finally {
                ended.accept(committed);
            }
        });
        return report;
    }

    /** Lists a load whose batch could not even be received. */
    public void recordRefusal(Dimension dimension, LoadOptions options, String loadedBy, Problem problem) {
        if (!options.isDryRun()) {
            outcomes.fail(loads.save(queued(dimension, options, loadedBy)).id(), problem);
        }
    }

    /** Refuses options that no batch could make right. */
    void check(Dimension dimension, LoadOptions options) {
        queued(dimension, options, "");
    }

    private Load queued(Dimension dimension, LoadOptions options, String loadedBy) {
        options.checkLabel();
        Instant now = clock.instant();
        When when = pipeline.effectiveAt(options, dimension.definition(), now);
        Instant effectiveAt =
                when == null ? null : dimension.definition().timeScale().ofObservation(when, now);
        return new Load(dimension, options.modeOrDefault(), effectiveAt, options.label(), loadedBy, now);
    }

    /** A unique index decides between two requests with one key, so it holds across instances too. */
    private Admitted admit(LoadRequest request) {
        Dimension dimension = request.dimension();
        Load.Idempotency idempotency = request.idempotency();
        Load load = queued(dimension, request.options(), request.loadedBy());
        if (idempotency != null) {
            Optional<Load> holder = loads.findHolderOf(dimension.id(), idempotency.key());
            if (holder.isPresent() && !holder.get().wasRequestedAs(idempotency)) {
                throw ErrorCode.IDEMPOTENCY_MISMATCH.problem(
                        "Load " + holder.get().id() + " has this Idempotency-Key,"
                                + " with another body or other parameters. Use a new key for a new load.");
            }
            if (holder.isPresent()) {
                return new Admitted(holder.get(), true);
            }
            load.claim(idempotency);
        }
        try {
            return new Admitted(loads.save(load), false);
        } catch (DataIntegrityViolationException conflict) {
            if (idempotency == null || !dimensions.existsById(dimension.id())) {
                throw Dimensions.dropped();
            }
            return admit(request);
        }
    }

    private LoadReport run(LoadRequest request, long id, Turns.Ticket ticket) {
        Heartbeat.Pulse pulse = heartbeat.follow(id);
        try {
            LoadReport report = ticket.take(() -> loads.markRunning(id), turn -> apply(turn, request, id, pulse));
            outcomes.announce(request.dimension(), report);
            return report;
        } catch (RuntimeException failure) {
            try {
                outcomes.fail(id, Failures.asProblem(failure));
            } catch (RuntimeException outage) {
                // The load falls silent, and is failed for that once the database is back.
                failure.addSuppressed(outage);
            }
            throw failure;
        } finally {
            heartbeat.release(id);
        }
    }

    private LoadReport apply(Turn turn, LoadRequest request, long id, Heartbeat.Pulse pulse) {
        Pipeline.Result result = pipeline.run(turn, request, pulse, null);
        Load load = loads.lock(id)
                .filter(Load::isUnderWay)
                .orElseThrow(
                        () -> ErrorCode.UNAVAILABLE.problem(
                                "This instance was silent for so long that the load was given up. Nothing was stored. Send it again."));
        if (result.state() == Load.State.APPLIED) {
            turn.revise(Revision.Cause.LOAD, id, request.loadedBy(), result.effect());
        }
        return finish(turn, load, result);
    }

    private LoadReport dryRun(Turn turn, LoadRequest request) {
        Load load = queued(turn.dimension(), request.options(), request.loadedBy());
        var sample = new ChangePreview(turn, turn.definition());
        Pipeline.Result result = pipeline.run(turn, request, new Heartbeat.Pulse(), sample);
        return finish(turn, load, result)
                .answering(LoadReport.Status.DRY_RUN, turn.dimension().revision(), result.effect(), sample.members());
    }

    private LoadReport finish(Turn turn, Load load, Pipeline.Result result) {
        Dimension dimension = turn.dimension();
        load.finish(
                result.state(),
                dimension.revision(),
                result.contents(),
                turn.definition().timeScale(),
                clock.instant());
        return LoadReports.of(dimension, load, LoadReports.status(load, result.active()), result.effect(), null);
    }

    /** Loads that were answered with 202 get time to finish. Any that do not are rolled back, and later listed as failed. */
    @PreDestroy
    void finishBackgroundLoads() throws InterruptedException {
        background.shutdown();
        if (!background.awaitTermination(1, TimeUnit.SECONDS)) {
            LOG.info("Waiting for background loads to finish");
        }
        if (!background.awaitTermination(SHUTDOWN_PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            LOG.warn("Stopping while loads are under way. Nothing of them is stored.");
        }
    }
}
