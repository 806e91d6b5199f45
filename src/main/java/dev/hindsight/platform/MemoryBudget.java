package dev.hindsight.platform;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Shares the heap among all that runs at once. Each load has an ordinary share, of a few chunks. One at a time may go
 * beyond that, up to the limit on a member's size. Answers take turns in a few shares of their own.
 */
@Component
public class MemoryBudget {

    private static final int LARGE_ANSWERS = 4;
    private static final long SMALL_ANSWER_BYTES = 256 * 1024;

    private final long ordinaryShare;
    private final ReentrantLock largeShare = new ReentrantLock(true);
    private final Semaphore answers = new Semaphore(LARGE_ANSWERS, true);

    public MemoryBudget(Tuning tuning) {
        ordinaryShare = 2 * tuning.chunkBytes().toBytes();
    }

    /** What one thread's work on some members takes. */
    public final class Claim implements AutoCloseable {

        private long claimed;

        /** Waits for the large share once the total is past the ordinary one. */
        public void add(long bytes) {
            if (outgrowsOrdinaryShare(bytes)) {
                largeShare.lock();
            }
            claimed += bytes;
        }

        public void takeLargeShare() {
            add(ordinaryShare + 1);
        }

        public long bytes() {
            return claimed;
        }

        private boolean outgrowsOrdinaryShare(long bytes) {
            return claimed <= ordinaryShare && claimed + bytes > ordinaryShare;
        }

        @Override
        public void close() {
            if (claimed > ordinaryShare) {
                largeShare.unlock();
            }
            claimed = 0;
        }
    }

    public Claim claim() {
        return new Claim();
    }

    /** Builds an answer, or a part of one. The work must not wait for the client, since others may wait for it. */
    public <T> T forAnswer(long maxBytes, Supplier<T> work) {
        if (maxBytes <= SMALL_ANSWER_BYTES) {
            return work.get();
        }
        answers.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            answers.release();
        }
    }
}
