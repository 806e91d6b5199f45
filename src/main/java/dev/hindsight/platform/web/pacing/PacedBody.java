package dev.hindsight.platform.web.pacing;

import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.coyote.InputBuffer;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.jspecify.annotations.Nullable;

/** One request's body, which fails with a {@link Problem} if it comes too slowly or must make room for another. */
final class PacedBody implements InputBuffer {

    private final InputBuffer body;
    private final BodyLimits limits;
    private final WaitingBodies waiting;
    private final Runnable stopInput;
    private Duration lag = Duration.ZERO;
    private volatile @Nullable Problem refusal;

    PacedBody(InputBuffer body, BodyLimits limits, WaitingBodies waiting, Runnable stopInput) {
        this.body = body;
        this.limits = limits;
        this.waiting = waiting;
        this.stopInput = stopInput;
    }

    @Override
    public int doRead(ApplicationBufferHandler handler) throws IOException {
        if (lag.compareTo(limits.bodyLag()) >= 0) {
            throw limits.tooSlow();
        }
        int bytes;
        long start = System.nanoTime();
        waiting.enter(this, start + limits.bodyLag().minus(lag).toNanos());
        try {
            bytes = body.doRead(handler);
        } catch (IOException failure) {
            throwIfRefused();
            throw failure;
        } finally {
            waiting.leave(this);
        }
        throwIfRefused();
        lag = limits.lagAfter(lag, Duration.ofNanos(System.nanoTime() - start), Math.max(bytes, 0));
        return bytes;
    }

    @Override
    public int available() {
        return body.available();
    }

    /** Ends the wait of the thread that is reading, which then throws the problem. */
    void refuse(Problem problem) {
        refusal = problem;
        stopInput.run();
    }

    /**
     * Reads what the application left, and says whether it reached the end.
     *
     * @param maxBytes -1 for any number
     */
    boolean discardRest(long maxBytes) {
        var unread = new UnreadBytes();
        try {
            for (long discarded = 0; maxBytes < 0 || discarded <= maxBytes; ) {
                int bytes = doRead(unread);
                if (bytes < 0) {
                    return true;
                }
                discarded += bytes;
            }
            return false;
        } catch (IOException | Problem goneOrSlow) {
            return false;
        }
    }

    private void throwIfRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Where Tomcat puts a view of the bytes that it has read. */
    private static final class UnreadBytes implements ApplicationBufferHandler {
        private ByteBuffer bytes = EMPTY_BUFFER;

        @Override
        public void setByteBuffer(ByteBuffer next) {
            bytes = next;
        }

        @Override
        public ByteBuffer getByteBuffer() {
            return bytes;
        }

        @Override
        public void expand(int size) {}
    }
}
