package dev.hindsight.platform.web.pacing;

import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.CoyoteAdapter;
import org.apache.coyote.ActionCode;
import org.apache.coyote.InputBuffer;
import org.apache.coyote.Request;
import org.apache.coyote.Response;
import org.apache.coyote.http11.Http11InputBuffer;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/** Hands one connection's requests to the application, each with a {@link PacedBody}. */
final class PacingAdapter extends CoyoteAdapter {

    private final BodyLimits limits;
    private final WaitingBodies waiting;
    private final long maxDiscarded;
    private @Nullable SocketWrapperBase<?> socket;

    /** @param maxDiscarded bytes of a body that the application left unread, or -1 for any number */
    PacingAdapter(Connector connector, BodyLimits limits, WaitingBodies waiting, long maxDiscarded) {
        super(connector);
        this.limits = limits;
        this.waiting = waiting;
        this.maxDiscarded = maxDiscarded < 0 ? Long.MAX_VALUE : maxDiscarded;
    }

    void serveOn(SocketWrapperBase<?> next) {
        socket = next;
    }

    @Override
    public void service(Request request, Response response) throws Exception {
        InputBuffer body = request.getInputBuffer();
        // A connection that was upgraded to HTTP/2, which is off by default, has several bodies on its one socket.
        if (!(body instanceof Http11InputBuffer)) {
            super.service(request, response);
            return;
        }
        request.setInputBuffer(new PacedBody(body, Objects.requireNonNull(socket), limits, waiting));
        try {
            super.service(request, response);
            if (!is(request, ActionCode.ASYNC_IS_ASYNC) && !request.isFinished() && !discardRest(request)) {
                request.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
            }
        } finally {
            request.setInputBuffer(body);
        }
    }

    /**
     * Many clients read no answer until they have sent everything, so a refused body is read to its end. Tomcat would
     * do that too, but at any pace.
     *
     * @return whether the end was reached
     */
    private boolean discardRest(Request request) {
        boolean awaitsPermissionToSend = request.hasExpectation() && request.getBytesRead() == 0;
        if (awaitsPermissionToSend || is(request, ActionCode.IS_ERROR)) {
            return false;
        }
        var unread = new UnreadBytes();
        try {
            for (long discarded = 0; discarded <= maxDiscarded; ) {
                int bytes = request.doRead(unread);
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

    private static boolean is(Request request, ActionCode question) {
        var answer = new AtomicBoolean();
        request.action(question, answer);
        return answer.get();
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
