package dev.hindsight.platform.web.pacing;

import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat's HTTP/1.1, with every request body held to the {@link BodyLimits}. A servlet filter could not do that: it
 * cannot end a blocked read, and never sees the rest of a body that Tomcat reads after a refusal. Tomcat makes this
 * class by its name.
 */
public final class PacedHttpProtocol extends Http11NioProtocol {

    private @Nullable Supplier<PacingAdapter> adapters;

    public static void configure(Connector connector, BodyLimits limits) {
        var protocol = (PacedHttpProtocol) connector.getProtocolHandler();
        var waiting = new WaitingBodies(limits.waitingBodies());
        protocol.adapters = () -> new PacingAdapter(connector, limits, waiting, protocol.getMaxSwallowSize());
    }

    @Override
    protected Processor createProcessor() {
        PacingAdapter pacing = Objects.requireNonNull(adapters).get();
        return new Http11Processor(this, pacing) {
            @Override
            public SocketState service(SocketWrapperBase<?> socket) throws IOException {
                pacing.serveOn(socket);
                return super.service(socket);
            }
        };
    }
}
