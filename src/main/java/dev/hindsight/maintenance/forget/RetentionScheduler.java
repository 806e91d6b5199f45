package dev.hindsight.maintenance.forget;

import dev.hindsight.catalog.CautiousClock;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Threads;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Starts the steps of retention that are due. It asks the catalog, so it needs no memory of midnights that it has missed. */
@Component
class RetentionScheduler {

    private static final Logger LOG = LoggerFactory.getLogger(RetentionScheduler.class);
    private static final Duration RETRY_DELAY = Duration.ofMinutes(5);

    /** All dimensions of a zone are due at once, and must leave room for loads. */
    private static final int MAX_RUNNING = 2;

    /** A step that is still due after it was tried has failed, or is on hold. It then waits, unless one of these changes. */
    private record Step(long dimensionId, Definition definition, LocalDate horizon) {}

    private final Dimensions dimensions;
    private final RetentionSteps steps;
    private final CautiousClock clock;
    private final Set<Long> started = ConcurrentHashMap.newKeySet();
    private final Map<Step, Instant> triedAt = new ConcurrentHashMap<>();
    private final ExecutorService threads = Threads.daemonPool("retention", MAX_RUNNING);

    RetentionScheduler(Dimensions dimensions, RetentionSteps steps, CautiousClock clock) {
        this.dimensions = dimensions;
        this.steps = steps;
        this.clock = clock;
    }

    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void startDueSteps() {
        // A clock may be set back, so the distance counts in both directions.
        triedAt.values()
                .removeIf(time ->
                        Duration.between(time, clock.service().instant()).abs().compareTo(RETRY_DELAY) >= 0);
        try {
            List<Dimension> retained = dimensions.findWithRetention();
            if (!retained.isEmpty()) {
                Instant now = clock.now();
                retained.forEach(
                        dimension -> RetentionSteps.due(dimension, now).ifPresent(day -> start(dimension, day)));
            }
        } catch (DataAccessException | TransactionException outage) {
            // The health check reports an outage. What was due before it is due after it.
        }
    }

    private void start(Dimension dimension, LocalDate day) {
        var step = new Step(dimension.id(), dimension.definition(), day);
        if (!triedAt.containsKey(step) && started.add(dimension.id())) {
            threads.execute(() -> run(dimension, step));
        }
    }

    private void run(Dimension dimension, Step step) {
        try {
            steps.take(dimension);
        } catch (RuntimeException failure) {
            // The problem's detail is left out, since it may quote values.
            LOG.warn(
                    "The retention of {} could not move the horizon to {} ({}). It tries again in {} minutes.",
                    dimension.name(),
                    step.horizon(),
                    Failures.asLoggedProblem(failure, "A step of retention").code(),
                    RETRY_DELAY.toMinutes());
        } finally {
            triedAt.put(step, clock.service().instant());
            started.remove(dimension.id());
        }
    }

    /** A step that is cut short leaves nothing behind, so none is waited for. */
    @PreDestroy
    void stop() {
        threads.shutdownNow();
    }
}
