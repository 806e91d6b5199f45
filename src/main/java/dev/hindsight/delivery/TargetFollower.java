package dev.hindsight.delivery;

import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Threads;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Starts a run for each target that is due. It asks the catalog, and not an event, so that it also follows the
 * revisions of an instance that has died. If several instances start the same run, the later ones find nothing to do.
 */
@Component
class TargetFollower implements SchedulingConfigurer {

    private static final Logger LOG = LoggerFactory.getLogger(TargetFollower.class);

    private final Targets targets;
    private final TargetRunner runner;
    private final TargetGauges gauges;
    private final FollowSettings settings;
    private final Clock clock;
    private final Set<Long> running = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Threads.daemonPool("target");

    TargetFollower(Targets targets, TargetRunner runner, TargetGauges gauges, FollowSettings settings, Clock clock) {
        this.targets = targets;
        this.runner = runner;
        this.gauges = gauges;
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        tasks.addFixedDelayTask(this::startDueRuns, settings.pollInterval());
    }

    private void startDueRuns() {
        try {
            List<DeclaredTarget> all = targets.findEvery();
            Instant now = clock.instant();
            gauges.show(all, now);
            for (DeclaredTarget declared : all) {
                Target target = declared.target();
                if (target.isDue(
                                declared.latestRevision(),
                                now,
                                revision -> targets.losesValuesAfter(target.dimensionId(), revision))
                        && running.add(target.id())) {
                    threads.execute(() -> run(declared));
                }
            }
        } catch (DataAccessException | TransactionException outage) {
            // The health check reports an outage. What was due before it is due after it.
        }
    }

    private void run(DeclaredTarget declared) {
        try {
            runner.follow(declared);
        } catch (RuntimeException failure) {
            LOG.debug(
                    "Target {} of {} must wait: {}",
                    declared.target().name(),
                    declared.dimension(),
                    Failures.asProblem(failure).code());
        } finally {
            running.remove(declared.target().id());
        }
    }

    /** A run that is cut short leaves nothing behind, so none is waited for. */
    @PreDestroy
    void stop() {
        threads.shutdownNow();
    }
}
