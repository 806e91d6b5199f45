package dev.hindsight.platform;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads for work that must not keep the JVM from stopping. */
public final class Threads {

    private Threads() {}

    /** Makes a thread for each task that finds none idle. */
    public static ExecutorService daemonPool(String name) {
        return Executors.newCachedThreadPool(task -> {
            var thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        });
    }
}
