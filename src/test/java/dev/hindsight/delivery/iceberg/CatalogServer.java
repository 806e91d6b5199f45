package dev.hindsight.delivery.iceberg;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTUtil;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Iceberg's own REST server over a metastore. It wants a token, and a test can change any of its answers. */
final class CatalogServer implements AutoCloseable {

    record Request(String method, String path, Headers headers, String body) {
        boolean addsSnapshot() {
            return body.contains("\"add-snapshot\"");
        }
    }

    record Answer(int status, String body) {

        /** The connection is closed without a word. */
        static final Answer NONE = new Answer(0, "");

        static Answer error(int status, String message) {
            return json(status, Map.of("error", Map.of("code", status, "type", "Refusal", "message", message)));
        }

        static Answer json(int status, Object body) {
            return new Answer(status, JSON.writeValueAsString(body));
        }

        /** Adds a field, if this is an answer that describes a table. */
        Answer withField(String name, Object value) {
            return body.contains("\"metadata-location\"")
                    ? json(status, ((ObjectNode) JSON.readTree(body)).putPOJO(name, value))
                    : this;
        }
    }

    /** Stands between the client and the catalog, which does as it was asked only when {@code catalog} is called. */
    interface Meddler {
        Answer answer(Request request, Supplier<Answer> catalog);
    }

    static final String TOKEN = "the-catalog-token";
    static final String CLIENT_ID = "hindsight";
    static final String CLIENT_SECRET = "the/client+secret";

    private static final JsonMapper JSON = new JsonMapper();

    private final RESTCatalogServlet servlet;
    private final Set<String> issuedTokens = ConcurrentHashMap.newKeySet();
    private final int port = TestS3.freePort();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Meddler meddler;
    private HttpServer server;

    CatalogServer(Catalog metastore) {
        servlet = new RESTCatalogServlet(new RESTCatalogAdapter(metastore));
        behave();
        start();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    void meddle(Meddler next) {
        meddler = next;
    }

    /** Meddles only with the commits that add a snapshot. */
    void meddleWithCommits(Meddler next) {
        meddle((request, catalog) -> request.addsSnapshot() ? next.answer(request, catalog) : catalog.get());
    }

    /** Sends these properties with each table. */
    void handOut(Map<String, String> config) {
        meddle((request, catalog) -> catalog.get().withField("config", config));
    }

    void behave() {
        meddle((request, catalog) -> catalog.get());
    }

    void expireIssuedTokens() {
        issuedTokens.clear();
    }

    void start() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    void stop() {
        server.stop(0);
    }

    @Override
    public void close() {
        stop();
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getRawPath(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            Answer answer = meddler.answer(request, () -> serve(request));
            if (!answer.equals(Answer.NONE)) {
                byte[] body = request.method().equals("HEAD")
                        ? new byte[0]
                        : answer.body().getBytes(StandardCharsets.UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                // On a connection that is used again, the JDK's server delays each answer.
                exchange.getResponseHeaders().set("Connection", "close");
                exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Answer serve(Request request) {
        if (request.path().endsWith("/tokens")) {
            return issueToken(RESTUtil.decodeFormData(request.body()));
        }
        // A request that is signed for AWS has its token in another header.
        String header =
                request.headers().containsKey("Original-Authorization") ? "Original-Authorization" : "Authorization";
        String token = String.valueOf(request.headers().getFirst(header)).replace("Bearer ", "");
        if (!token.equals(TOKEN) && !issuedTokens.contains(token)) {
            return Answer.error(401, "The token " + token + " is not valid");
        }
        var in = new MockHttpServletRequest(request.method(), request.path());
        var out = new MockHttpServletResponse();
        in.setCharacterEncoding("UTF-8");
        out.setCharacterEncoding("UTF-8");
        in.setContent(request.body().getBytes(StandardCharsets.UTF_8));
        try {
            servlet.service(in, out);
            String body = out.getContentAsString();
            // The servlet writes a refusal with its own status, and then sets 500.
            return new Answer(JSON.readTree(body).at("/error/code").asInt(out.getStatus()), body);
        } catch (IOException | ServletException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private Answer issueToken(Map<String, String> form) {
        if (!CLIENT_ID.equals(form.get("client_id")) || !CLIENT_SECRET.equals(form.get("client_secret"))) {
            return Answer.json(401, Map.of("error", "invalid_client", "error_description", "No client has " + form));
        }
        String token = "issued-token-" + UUID.randomUUID();
        issuedTokens.add(token);
        return Answer.json(200, Map.of("access_token", token, "token_type", "bearer", "expires_in", 3600));
    }
}
