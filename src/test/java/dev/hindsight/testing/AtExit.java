package dev.hindsight.testing;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.LoggerFactory;

/** Clears up when the test run ends, last thing first, so that a service stops before its database. */
public final class AtExit {

    private static final Deque<AutoCloseable> STEPS = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STEPS.forEach(AtExit::attempt)));
    }

    private AtExit() {}

    public static void run(AutoCloseable step) {
        STEPS.addFirst(step);
    }

    private static void attempt(AutoCloseable step) {
        try {
            step.close();
        } catch (Exception failure) {
            LoggerFactory.getLogger(AtExit.class).warn("Could not clear up after the tests", failure);
        }
    }
}
