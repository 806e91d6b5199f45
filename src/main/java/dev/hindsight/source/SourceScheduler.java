package dev.hindsight.source;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Threads;
import dev.hindsight.remote.read.SourceSettings;
import dev.hindsight.source.declared.Source;
import dev.hindsight.source.declared.Sources;
import dev.hindsight.source.read.Run;
import dev.hindsight.source.read.RunOptions;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;

/**
 * Starts the runs that are due. A claim on the source's row picks one instance. The schedule moves on only once the run
 * has ended, so a crash loses no date, and the run has an idempotency key, so a crash after the commit repeats none.
 */
@Component
class SourceScheduler implements SchedulingConfigurer {

    private static final Logger LOG = LoggerFactory.getLogger(SourceScheduler.class);
    private static final String CALLER = "schedule";
    private static final Duration RENEWAL = Duration.ofSeconds(5);
    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(30);
    private static final int MAX_DOUBLINGS = 6;

    /**
     * Failures with these codes say nothing against the source's rows, so the run is still owed. Any other refusal ends
     * it.
     */
    private static final Set<ErrorCode> PASSING =
            Set.of(ErrorCode.UNAVAILABLE, ErrorCode.BUSY, ErrorCode.INTERNAL_ERROR);

    private final Sources sources;
    private final Dimensions dimensions;
    private final SourceRunner runner;
    private final SourceSettings settings;
    private final Clock clock;
    private final int maxRunning;

    /**
     * The id of the running source, by its dimension's. A second source would only wait for its turn, and hold other
     * dimensions up.
     */
    private final Map<Long, Long> running = new ConcurrentHashMap<>();

    private final ExecutorService threads = Threads.daemonPool("source");

    SourceScheduler(
            Sources sources,
            Dimensions dimensions,
            SourceRunner runner,
            SourceSettings settings,
            Limits limits,
            Clock clock) {
        this.sources = sources;
        this.dimensions = dimensions;
        this.runner = runner;
        this.settings = settings;
        this.clock = clock;
        // Leaves room for an upload, however many schedules name the same hour.
        maxRunning = Math.max(1, limits.runningLoads() - 1);
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        tasks.addFixedDelayTask(() -> despiteOutage(this::startDueRuns), settings.pollInterval());
        tasks.addFixedDelayTask(() -> despiteOutage(() -> running.values().forEach(sources::renewClaim)), RENEWAL);
    }

    private void startDueRuns() {
        for (Source due : sources.findDue(clock.instant())) {
            if (running.size() < maxRunning
                    && !running.containsKey(due.dimensionId())
                    && sources.claim(due.id(), clock.instant()) == 1) {
                running.put(due.dimensionId(), due.id());
                threads.execute(() -> {
                    despiteOutage(() -> runClaimed(due.id()));
                    running.remove(due.dimensionId());
                });
            }
        }
    }

    /** The source is read afresh, since another instance may have made its run just before the claim. */
    private void runClaimed(long id) {
        sources.findById(id)
                .ifPresent(source -> dimensions
                        .findById(source.dimensionId())
                        .ifPresent(dimension -> runOrForget(dimension, source)));
        sources.releaseClaim(id);
    }

    /** A feed's id is never used again, so nothing can reach the source of a feed that was removed. */
    private void runOrForget(Dimension dimension, Source source) {
        dimension
                .definition()
                .feed(source.feedId())
                .ifPresentOrElse(
                        feed -> run(dimension, feed, source), () -> sources.remove(dimension.id(), source.feedId()));
    }

    private void run(Dimension dimension, Feed feed, Source source) {
        Instant now = clock.instant();
        Instant due = source.nextRun();
        String cron = source.definition().schedule();
        if (cron == null || due == null || due.isAfter(now)) {
            return;
        }
        var schedule = new Schedule(cron, dimension.definition().timeZone());
        Schedule.Firing firing = source.readsByDate() ? schedule.earliest(due, now) : schedule.latest(due, now);
        String key = CALLER + " " + firing.due() + "/" + firing.following()
                + (source.isOfFirstFeed() ? "" : " of feed " + feed.id());
        try {
            if (!runner.runScheduled(new Run(dimension, feed, source, RunOptions.NONE, firing.day(), CALLER, key))) {
                sources.notePoll(source.id(), clock.instant());
            }
        } catch (RuntimeException failure) {
            if (PASSING.contains(codeOf(failure))) {
                Instant ended = clock.instant();
                Instant retry = ended.plus(
                        settings.retryDelay().multipliedBy(1L << Math.min(source.failedTries(), MAX_DOUBLINGS)));
                sources.postpone(source.id(), due, Collections.min(List.of(retry, schedule.after(ended))));
                return;
            }
        }
        sources.advance(source.id(), due, firing.following());
    }

    /** The health check reports an outage. What was due before it is due after it. */
    private static void despiteOutage(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException failure) {
            LOG.debug("The schedules must wait: {}", codeOf(failure));
        }
    }

    private static ErrorCode codeOf(RuntimeException failure) {
        return Failures.asLoggedProblem(failure, "A schedule").code();
    }

    @PreDestroy
    void finishRuns() throws InterruptedException {
        threads.shutdown();
        if (!threads.awaitTermination(SHUTDOWN_PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            LOG.warn("Stopping while scheduled runs are under way. They stay due.");
        }
    }
}
