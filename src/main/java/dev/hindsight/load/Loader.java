package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadOutcomes;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Threads;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** A load's life: it is listed, waits for its turn, runs, and ends as applied, ignored or failed. */
@Service
public class Loader {

    /**
     * A load that runs in the background.
     *
     * @param report as it stands now
     * @param ended completes after its turn: with its report if it was committed just now, and otherwise with nothing
     */
    public record Started(LoadReport report, CompletableFuture<Optional<LoadReport>> ended) {}

    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(30);
    private static final Duration REPEAT_POLL = Duration.ofMillis(100);

    private final Loads loads;
    private final Turns turns;
    private final Admissions admissions;
    private final LoadRunner runner;
    private final LoadReports reports;
    private final LoadOutcomes outcomes;
    private final ExecutorService background = Threads.daemonPool("load");

    Loader(
            Loads loads,
            Turns turns,
            Admissions admissions,
            LoadRunner runner,
            LoadReports reports,
            LoadOutcomes outcomes) {
        this.loads = loads;
        this.turns = turns;
        this.admissions = admissions;
        this.runner = runner;
        this.reports = reports;
        this.outcomes = outcomes;
    }

    /**
     * Returns once the load is committed.
     *
     * @throws Problem if the load is refused, which it is then listed with
     */
    public LoadReport load(LoadRequest request) {
        try (Turns.Ticket ticket = turns.reserve(request.dimension())) {
            Admissions.Admission admission = admissions.admit(request);
            // The earlier request may yet fail, and then this one takes its key over.
            while (admission instanceof Admissions.Repeat && admission.load().isUnderWay()) {
                LockSupport.parkNanos(REPEAT_POLL.toNanos());
                admission = admissions.admit(request);
            }
            return admission instanceof Admissions.Repeat
                    ? reports.firstAnswer(request.dimension(), admission.load())
                    : runner.run(request, admission.load().id(), ticket);
        }
    }

    /**
     * Makes a load only if the batch has something new. Since that is not known before, the load is not listed until it
     * has ended.
     *
     * @param isNews is asked in the load's turn once the batch is read
     * @return empty if no load was made
     * @throws Problem if the load is refused, which it is then listed with
     */
    public Optional<LoadReport> poll(LoadRequest request, Predicate<PolledBatch> isNews) {
        Dimension dimension = request.dimension();
        try (Turns.Ticket ticket = turns.reserve(dimension)) {
            Load load = admissions.describe(request);
            try {
                Optional<LoadReport> report =
                        ticket.take(turn -> admissions.findHolder(request).isPresent()
                                ? Optional.empty()
                                : runner.applyIf(isNews, turn, request, load));
                report.ifPresent(made -> outcomes.announce(dimension, made));
                return report;
            } catch (RuntimeException | OutOfMemoryError failure) {
                runner.fail(() -> list(dimension, request.settings(), request.origin(), request.loadedBy()), failure);
                throw failure;
            }
        }
    }

    /** Tells what {@link #load} would do, and stores nothing. */
    public LoadReport preview(LoadRequest request) {
        return turns.take(request.dimension(), turn -> preview(turn, request));
    }

    /** Previews the load in a turn that the caller holds. */
    public LoadReport preview(Turn turn, LoadRequest request) {
        return runner.preview(
                turn,
                request,
                admissions.describe(turn.dimension(), request.settings(), request.origin(), request.loadedBy()));
    }

    /** Returns once the load is listed, and has its place in line. */
    public Started start(LoadRequest request) {
        Turns.Ticket ticket = turns.reserve(request.dimension());
        return Closing.onFailure(ticket, () -> {
            Admissions.Admission admission = admissions.admit(request);
            LoadReport report = reports.firstAnswer(request.dimension(), admission.load());
            if (admission instanceof Admissions.Repeat) {
                ticket.close();
                return new Started(report, CompletableFuture.completedFuture(Optional.empty()));
            }
            ticket.getInLine();
            return new Started(
                    report,
                    CompletableFuture.supplyAsync(
                            () -> runInBackground(request, admission.load().id(), ticket), background));
        });
    }

    /**
     * Lists a load whose batch could not even be received, and gives its id. It does so for one at a time, since slow
     * uploads time out in crowds, and would take every database connection.
     */
    public synchronized long recordRefusal(
            Dimension dimension, LoadSettings settings, Load.Channel origin, String loadedBy, Problem problem) {
        long id = list(dimension, settings, origin, loadedBy);
        outcomes.fail(id, problem);
        return id;
    }

    private long list(Dimension dimension, LoadSettings settings, Load.Channel origin, String loadedBy) {
        return loads.save(admissions.describe(dimension, settings, origin, loadedBy))
                .id();
    }

    private Optional<LoadReport> runInBackground(LoadRequest request, long id, Turns.Ticket ticket) {
        try (ticket) {
            return Optional.of(runner.run(request, id, ticket));
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (Failures.asProblem(failure).code() == ErrorCode.INTERNAL_ERROR) {
                LOG.error("Load {} failed", id, failure);
            }
            return Optional.empty();
        }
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
