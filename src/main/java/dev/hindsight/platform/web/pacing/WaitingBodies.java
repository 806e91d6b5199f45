package dev.hindsight.platform.web.pacing;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * The request bodies for whose next bytes a thread is waiting. When there are too many, the slowest makes room. To
 * refuse the newest instead would let slow senders keep prompt ones out.
 */
final class WaitingBodies {

    private final int capacity;
    private final Map<PacedBody, Long> deadlines = new HashMap<>();

    WaitingBodies(int capacity) {
        this.capacity = capacity;
    }

    /** @param deadline the {@link System#nanoTime} at which the body will have fallen too far behind */
    synchronized void enter(PacedBody body, long deadline) {
        if (deadlines.size() >= capacity) {
            PacedBody slowest = Collections.min(deadlines.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            deadlines.remove(slowest);
            slowest.evict();
        }
        deadlines.put(body, deadline);
    }

    synchronized void leave(PacedBody body) {
        deadlines.remove(body);
    }
}
