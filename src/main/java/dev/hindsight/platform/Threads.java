package dev.hindsight.platform;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads for work that must not keep the JVM from stopping. */
public final class Threads {

    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    private Threads() {}

    /** Makes a thread for each task that finds none idle. The service goes on if one of them dies. */
    public static ExecutorService daemonPool(String name) {
        return Executors.newCachedThreadPool(daemons(name));
    }

    /** Runs at most that many tasks at once. The others wait in line. */
    public static ExecutorService daemonPool(String name, int threads) {
        return Executors.newFixedThreadPool(threads, daemons(name));
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = daemon(name, task);
            thread.setUncaughtExceptionHandler(Threads::logDeath);
            return thread;
        };
    }

    /**
     * Runs a task again and again, after a pause each time, until the thread that is returned is interrupted. Unlike a
     * scheduled executor, it goes on after the task has failed or run out of memory.
     */
    public static Thread repeat(String name, Duration pause, Runnable task) {
        long millis = pause.toMillis();
        Thread thread = daemon(name, () -> {
            while (true) {
                try {
                    Thread.sleep(millis);
                    task.run();
                } catch (InterruptedException stopped) {
                    return;
                } catch (OutOfMemoryError heapFull) {
                    // Whatever filled the heap fails too and is reported. A log line would need memory.
                } catch (RuntimeException failure) {
                    LOG.error("Task {} failed, and will run again", name, failure);
                }
            }
        });
        thread.start();
        return thread;
    }

    static Thread daemon(String name, Runnable task) {
        var thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    static void logDeath(Thread thread, Throwable failure) {
        LOG.error("Thread {} died", thread.getName(), failure);
    }
}
