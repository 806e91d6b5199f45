package dev.hindsight.platform;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Runs steps in order on another thread, so that the caller's own work overlaps them. */
public final class BackgroundSteps implements AutoCloseable {

    private static final Executor THREADS = Threads.daemonPool("load-step");

    /** The most bytes that the unfinished steps may hold together. Two steps are always allowed. */
    private static final long BACKLOG_BYTES = 4 << 20;

    private record Queued(CompletableFuture<Void> done, long bytes) {}

    private final Executor executor;
    private final Deque<Queued> backlog = new ArrayDeque<>();
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    public BackgroundSteps() {
        this(THREADS);
    }

    private BackgroundSteps(Executor executor) {
        this.executor = executor;
    }

    /** Runs each step at once, for steps so short that waking another thread would take longer. */
    public static BackgroundSteps onCallersThread() {
        return new BackgroundSteps(Runnable::run);
    }

    /** Queues a step of unknown size. It first waits until at most one is unfinished, which bounds their memory. */
    public void add(Runnable step) {
        add(step, BACKLOG_BYTES);
    }

    /** Queues a step that holds about so many bytes. More small steps may be queued than large ones. */
    public void add(Runnable step, long bytes) {
        while (backlog.size() > 1
                && (backlog.element().done().isDone()
                        || backlog.stream().mapToLong(Queued::bytes).sum() + bytes > BACKLOG_BYTES)) {
            await(backlog.remove().done());
        }
        last = last.thenRunAsync(step, executor);
        backlog.add(new Queued(last, bytes));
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
