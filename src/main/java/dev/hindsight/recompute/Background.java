package dev.hindsight.recompute;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Runs one step at a time on another thread, so that the caller's next step overlaps it. */
public final class Background implements AutoCloseable {

    private static final Executor THREADS = Executors.newCachedThreadPool(step -> {
        var thread = new Thread(step, "load-step");
        thread.setDaemon(true);
        return thread;
    });

    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

    /** Waits for the step before, then starts this one. */
    public void start(Runnable step) {
        await();
        running = CompletableFuture.runAsync(step, THREADS);
    }

    /** Waits for the running step, and throws what it threw. */
    public void await() {
        try {
            running.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** Leaves no step running, since it may use what the caller is about to release. */
    @Override
    public void close() {
        running.exceptionally(failure -> null).join();
    }
}
