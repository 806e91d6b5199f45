package dev.hindsight.platform;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Runs steps in order on another thread, so that the caller's own work overlaps them. */
public final class BackgroundSteps implements AutoCloseable {

    private static final Executor THREADS = Threads.daemonPool("load-step");

    private final Executor executor;
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    private CompletableFuture<Void> beforeLast = last;

    public BackgroundSteps() {
        this(THREADS);
    }

    private BackgroundSteps(Executor executor) {
        this.executor = executor;
    }

    /** For steps so short that waking another thread would take longer. */
    public static BackgroundSteps onCallersThread() {
        return new BackgroundSteps(Runnable::run);
    }

    /** Waits until at most one step is unfinished, which bounds the memory that steps hold. */
    public void add(Runnable step) {
        await(beforeLast);
        beforeLast = last;
        last = last.thenRunAsync(step, executor);
    }

    public boolean areDone() {
        return last.isDone();
    }

    /** Waits for all steps. One that throws stops those after it, and its exception is thrown here. */
    public void await() {
        await(last);
    }

    /** Leaves no step running, since it may use what the caller is about to release. */
    @Override
    public void close() {
        last.exceptionally(failure -> null).join();
    }

    private static void await(CompletableFuture<Void> step) {
        try {
            step.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }
}
