package dev.hindsight.platform.web.pacing;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.apache.coyote.InputBuffer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * Holds every request's body to the {@link BodyLimits}. A servlet filter could not: Tomcat closes a request's stream once
 * its answer is complete, and then reads the rest of a refused body at any pace.
 */
@Component
final class PacingValve extends ValveBase implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {

    private final BodyLimits limits;
    private final WaitingBodies waiting;

    PacingValve(BodyLimits limits, WaitingBodies waiting) {
        super(/* asyncSupported= */ true);
        this.limits = limits;
        this.waiting = waiting;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        factory.setProtocol(StoppableInputProtocol.class.getName());
        factory.addEngineValves(this);
        factory.addConnectorCustomizers(connector -> {
            // Tomcat's own timeout must not come before body-lag.
            var protocol = (StoppableInputProtocol) connector.getProtocolHandler();
            protocol.setDisableUploadTimeout(false);
            protocol.setConnectionUploadTimeout(
                    (int) Math.min(limits.bodyLag().plusMinutes(1).toMillis(), Integer.MAX_VALUE));
        });
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        var exchange = request.getCoyoteRequest();
        // HTTP/2, which is off by default, has several bodies on one connection.
        if (exchange.isFinished()
                || hasFailed(request)
                || !request.getProtocol().startsWith("HTTP/1")) {
            getNext().invoke(request, response);
            return;
        }
        var protocol = (StoppableInputProtocol) request.getConnector().getProtocolHandler();
        String connectionId = request.getServletConnection().getConnectionId();
        InputBuffer unpaced = exchange.getInputBuffer();
        var body = new PacedBody(unpaced, limits, waiting, () -> protocol.stopInput(connectionId));
        exchange.setInputBuffer(body);
        try {
            getNext().invoke(request, response);
            // Many clients read no answer until they have sent everything, so a refused body is read to its end.
            if (!request.isAsync() && !exchange.isFinished()) {
                response.finishResponse();
                boolean awaitsPermissionToSend = exchange.hasExpectation() && exchange.getBytesRead() == 0;
                if (awaitsPermissionToSend || hasFailed(request) || !body.discardRest(protocol.getMaxSwallowSize())) {
                    exchange.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
                }
            }
        } finally {
            exchange.setInputBuffer(unpaced);
        }
    }

    /** Whether Tomcat has given the connection up, and so will read no more of it. */
    private static boolean hasFailed(Request request) {
        var failed = new AtomicBoolean();
        request.getCoyoteRequest().action(ActionCode.IS_ERROR, failed);
        return failed.get();
    }
}
