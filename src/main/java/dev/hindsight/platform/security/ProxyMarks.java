package dev.hindsight.platform.security;

import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/**
 * Notes on a request that it came through a proxy, which a service without keys refuses. Spring Boot's handling of
 * forwarded headers, which switches itself on in a cloud, removes the headers that it has read. So the note is made in a
 * valve, ahead of Boot's filter, and Boot's own valve, which would come first, is left out.
 */
@Component
final class ProxyMarks implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {

    private static final String ATTRIBUTE = ProxyMarks.class.getName();

    /** The two standard headers, and the families that proxies, gateways and tunnels have made their own. */
    private static final Pattern PROXY_HEADER = Pattern.compile(
            "via|cdn-loop|front-end-https|x-scheme|x-amzn-trace-id|cf-ray|x-varnish"
                    + "|.*forwarded.*|.*(real|client|connecting|originating|remote)-?(ip|addr)"
                    + "|(x-original|x-envoy|x-arr|x-azure|tailscale)-.*",
            Pattern.CASE_INSENSITIVE);

    private final boolean keyless;

    ProxyMarks(KeySettings keys, ServerProperties server) {
        keyless = !keys.areRequiredOn(server);
    }

    /** The name of a header that a proxy added. */
    static Optional<String> on(ServletRequest request) {
        return Optional.ofNullable((String) request.getAttribute(ATTRIBUTE));
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        if (keyless) {
            factory.setForwardedRequestHeaders(null);
            factory.setRemoteIp(null);
            factory.addEngineValves(new Noting());
        }
    }

    private static final class Noting extends ValveBase {

        Noting() {
            setAsyncSupported(true);
        }

        @Override
        public void invoke(Request request, Response response) throws IOException, ServletException {
            Collections.list(request.getHeaderNames()).stream()
                    .filter(PROXY_HEADER.asMatchPredicate())
                    .findFirst()
                    .ifPresent(header -> request.setAttribute(ATTRIBUTE, header));
            getNext().invoke(request, response);
        }
    }
}
