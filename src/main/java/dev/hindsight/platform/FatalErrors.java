package dev.hindsight.platform;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskThread;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the process when an {@link Error}, such as running out of memory, kills a thread that nothing replaces. Without
 * Tomcat's poller or acceptor, the service would stay up and answer nothing.
 */
public final class FatalErrors implements Thread.UncaughtExceptionHandler {

    /** The status that the JVM itself uses under {@code -XX:+ExitOnOutOfMemoryError}. */
    static final int EXIT_STATUS = 3;

    private static final Logger LOG = LoggerFactory.getLogger(FatalErrors.class);
    private static final long SHUTDOWN_MILLIS = TimeUnit.SECONDS.toMillis(120);
    private static final int MEMORY_WAIT_SECONDS = 30;

    private final Semaphore deaths = new Semaphore(0);
    private volatile String deadThread = "";

    private FatalErrors() {}

    /** Starts the threads that end the process now, since there may be no memory for them when they are needed. */
    public static void install() {
        var handler = new FatalErrors();
        // The first use of a class takes memory too, so those that the handler needs are used here.
        isFatal(Thread.currentThread(), new Error());
        sleep(0);
        Threads.daemon("fatal-exit", handler::exitAfterDeath).start();
        Threads.daemon("fatal-halt", handler::haltIfExitHangs).start();
        Thread.setDefaultUncaughtExceptionHandler(handler);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        if (isFatal(thread, failure)) {
            deadThread = thread.getName();
            // One permit for each of the two threads that wait.
            deaths.release(2);
        }
        Threads.logDeath(thread, failure);
    }

    /** Tomcat replaces the threads of its pools, which serve requests and do its housekeeping. */
    static boolean isFatal(Thread thread, Throwable failure) {
        return failure instanceof Error && !(thread instanceof TaskThread);
    }

    /** An ordinary exit lets loads finish and stops the embedded database. */
    private void exitAfterDeath() {
        Runtime runtime = Runtime.getRuntime();
        deaths.acquireUninterruptibly();
        try {
            awaitFreeMemory(runtime);
            LOG.error("Exiting, because thread {} died. If it ran out of memory, raise -Xmx.", deadThread);
        } finally {
            runtime.exit(EXIT_STATUS);
        }
    }

    /** The shutdown would fail on a full heap. Whatever filled it is about to fail too, which frees it. */
    private static void awaitFreeMemory(Runtime runtime) {
        for (int second = 0; second < MEMORY_WAIT_SECONDS; second++) {
            sleep(1000);
            runtime.gc();
            if (runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 4 * 3) {
                return;
            }
        }
    }

    private void haltIfExitHangs() {
        Runtime runtime = Runtime.getRuntime();
        deaths.acquireUninterruptibly();
        try {
            sleep(SHUTDOWN_MILLIS);
        } finally {
            runtime.halt(EXIT_STATUS);
        }
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
