package dev.hindsight.platform.web.pacing;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.coyote.InputBuffer;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.SocketWrapperBase;

/** One request's body, which fails with a {@link Problem} if it comes too slowly or must make room for another. */
final class PacedBody implements InputBuffer {

    private final InputBuffer body;
    private final SocketWrapperBase<?> socket;
    private final BodyLimits limits;
    private final WaitingBodies waiting;
    private SenderLag lag = SenderLag.NONE;
    private volatile boolean evicted;

    PacedBody(InputBuffer body, SocketWrapperBase<?> socket, BodyLimits limits, WaitingBodies waiting) {
        this.body = body;
        this.socket = socket;
        this.limits = limits;
        this.waiting = waiting;
    }

    @Override
    public int doRead(ApplicationBufferHandler handler) throws IOException {
        refuseIfEvicted();
        try {
            int bytes = readInTime(handler);
            refuseIfEvicted();
            return bytes;
        } catch (SocketTimeoutException timeout) {
            lag = new SenderLag(limits.bodyLag());
            throw tooSlow();
        } catch (IOException failure) {
            refuseIfEvicted();
            throw failure;
        }
    }

    @Override
    public int available() {
        return body.available();
    }

    /** Ends the wait of the thread that reads. The socket stays open for writing, so that the sender learns why. */
    void evict() {
        evicted = true;
        try {
            ((NioChannel) socket.getSocket()).getIOChannel().shutdownInput();
        } catch (IOException | RuntimeException alreadyClosed) {
            // The reader's wait has ended with the socket.
        }
    }

    private int readInTime(ApplicationBufferHandler handler) throws IOException {
        Duration timeLeft = lag.timeLeft(limits);
        if (timeLeft.toMillis() <= 0) {
            throw tooSlow();
        }
        long usualTimeout = socket.getReadTimeout();
        long start = System.nanoTime();
        socket.setReadTimeout(timeLeft.toMillis());
        waiting.enter(this, start + timeLeft.toNanos());
        try {
            int bytes = body.doRead(handler);
            lag = lag.after(Duration.ofNanos(System.nanoTime() - start), Math.max(bytes, 0), limits);
            return bytes;
        } finally {
            waiting.leave(this);
            socket.setReadTimeout(usualTimeout);
        }
    }

    private Problem tooSlow() {
        return ErrorCode.MALFORMED_BODY.problem(
                "The body stalled or came too slowly, and nothing of it was kept. It must average %d bytes a second, and may fall %d seconds behind that. Write it to a file before you send it, or raise hindsight.limits.body-lag."
                        .formatted(limits.bodyRate().toBytes(), limits.bodyLag().toSeconds()));
    }

    private void refuseIfEvicted() {
        if (evicted) {
            throw ErrorCode.BUSY.problem(
                    "The service was waiting for %d bodies, and this one was the slowest. Nothing of it was kept. Send it again, or raise hindsight.limits.waiting-bodies."
                            .formatted(limits.waitingBodies()));
        }
    }
}
