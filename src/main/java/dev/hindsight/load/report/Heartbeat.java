package dev.hindsight.load.report;

import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Threads;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Writes the progress of this instance's loads to their rows, and fails the loads whose rows nobody writes to any more.
 * It has its own thread, since it must go on while the service shuts down and waits for its loads.
 */
@Component
public class Heartbeat {

    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final Duration SILENCE = Duration.ofSeconds(15);

    private final Loads loads;
    private final LoadOutcomes outcomes;
    private final Map<Long, LoadProgress> underWay = new ConcurrentHashMap<>();
    private final Thread timer;
    private long steadySince = System.nanoTime() - SILENCE.toNanos();

    Heartbeat(Loads loads, LoadOutcomes outcomes) {
        this.loads = loads;
        this.outcomes = outcomes;
        timer = Threads.repeat("heartbeat", Duration.ofMillis(500), this::beat);
    }

    public LoadProgress follow(long loadId) {
        return underWay.computeIfAbsent(loadId, id -> new LoadProgress());
    }

    public void release(long loadId) {
        underWay.remove(loadId);
    }

    private void beat() {
        try {
            underWay.forEach((id, progress) -> loads.beat(id, Spelling.of(progress.phase()), progress.rows()));
            List<Long> silent = loads.findSilentFor(SILENCE.toSeconds());
            // After an outage, the other instances need a moment to be heard again.
            if (System.nanoTime() - steadySince > SILENCE.dividedBy(3).toNanos()) {
                silent.stream()
                        .filter(id -> !underWay.containsKey(id))
                        .forEach(
                                id -> outcomes.fail(
                                        id,
                                        ErrorCode.UNAVAILABLE.problem(
                                                "The service or its database stopped before this load finished. Nothing of it was stored. Send it again.")));
            }
        } catch (RuntimeException failure) {
            steadySince = System.nanoTime();
            LOG.debug("A heartbeat failed; the next one tries again", failure);
        }
    }

    @PreDestroy
    void stop() {
        timer.interrupt();
    }
}
