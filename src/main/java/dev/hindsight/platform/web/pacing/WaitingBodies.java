package dev.hindsight.platform.web.pacing;

import dev.hindsight.platform.Threads;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * The request bodies for whose next bytes a thread is waiting. One that falls too far behind is refused. When there are
 * too many, the slowest makes room: to refuse the newest instead would let slow senders keep prompt ones out.
 */
@Component
final class WaitingBodies {

    private final BodyLimits limits;
    private final Map<PacedBody, Long> deadlines = new HashMap<>();
    private final Thread watcher;

    WaitingBodies(BodyLimits limits) {
        this.limits = limits;
        watcher = Threads.repeat("body-watch", Duration.ofMillis(250), this::refuseOverdue);
    }

    /** @param deadline the {@link System#nanoTime} at which the body will have fallen too far behind */
    synchronized void enter(PacedBody body, long deadline) {
        if (deadlines.size() >= limits.waitingBodies()) {
            PacedBody slowest = Collections.min(deadlines.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            deadlines.remove(slowest);
            slowest.refuse(limits.tooMany());
        }
        deadlines.put(body, deadline);
    }

    synchronized void leave(PacedBody body) {
        deadlines.remove(body);
    }

    private synchronized void refuseOverdue() {
        deadlines.forEach((body, deadline) -> {
            if (System.nanoTime() - deadline >= 0) {
                body.refuse(limits.tooSlow());
            }
        });
    }

    @PreDestroy
    void stop() {
        watcher.interrupt();
    }
}
