package dev.hindsight.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command talks to a proxy that misbehaves. */
class FaultyNetworkTest {

    private static final String KEY = "a-key-that-must-not-show";

    private final AtomicInteger requests = new AtomicInteger();
    private HttpServer proxy;
    private Shell shell;

    @BeforeEach
    void startProxy(@TempDir Path folder) throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.start();
        shell = new Shell(
                folder,
                Map.of("HINDSIGHT_URL", "http://127.0.0.1:" + proxy.getAddress().getPort(), "HINDSIGHT_KEY", KEY));
    }

    @AfterEach
    void stopProxy() {
        proxy.stop(0);
    }

    @Test
    void aLoadWhoseAnswerIsLostIsRetriedAndStoredOnce() {
        TestDimension cities = TestDimension.cities();
        shell.write("a.csv", "id,city", "1,Oslo");
        proxy.createContext("/", exchange -> {
            Reply reply = forward(exchange);
            boolean lost = exchange.getRequestMethod().equals("POST") && requests.incrementAndGet() == 1;
            answer(exchange, lost ? 504 : reply.status(), lost ? "Gateway timeout" : reply.text());
        });

        assertThat(shell.ok("load " + cities.name() + " ./a.csv")).contains("a.csv: load ", "1 new");
        assertThat(requests).hasValue(2);
        assertThat(cities.items("/loads")).hasSize(1);
    }

    @Test
    void anExportThatIsCutOffOrIsNoExportLeavesTheOldFile() {
        shell.write("out.csv", "old");
        proxy.createContext("/api/v1/dimensions/page", exchange -> answer(exchange, 200, "<html>Sign in</html>"));
        proxy.createContext("/api/v1/dimensions/cut", exchange -> {
            exchange.getResponseHeaders().add("Hindsight-Revision", "1");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("id\n1\n".getBytes(UTF_8));
            exchange.getResponseBody().flush();
            throw new IOException("The server drops the connection.");
        });

        assertThat(shell.run("export cut -o ./out.csv --retries 0").exits(1).err())
                .contains("broke off");
        assertThat(shell.run("export page -o ./out.csv").exits(1).err()).contains("not as Hindsight does");
        assertThat(shell.folder().toFile().list()).containsExactly("out.csv");
        assertThat(shell.folder().resolve("out.csv")).hasContent("old");
    }

    @Test
    void theKeyFollowsNoRedirectAndIsNeverPrinted() {
        proxy.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.getResponseHeaders().add("Location", "/elsewhere?key=" + KEY);
            answer(exchange, 307, "Moved");
        });

        Shell.Result redirected = shell.run("loads customer --json").exits(1);
        assertThat(redirected.out() + redirected.err()).contains("/elsewhere").doesNotContain(KEY);
        assertThat(requests).hasValue(1);
        assertThat(shell.run("loads customer --key=another").exits(2).err())
                .contains("HINDSIGHT_KEY")
                .doesNotContain("another");
    }

    private static Reply forward(HttpExchange exchange) throws IOException {
        Api api = TestService.shared().api();
        if (exchange.getRequestMethod().equals("GET")) {
            return api.get(exchange.getRequestURI().toString());
        }
        return api.type(exchange.getRequestHeaders().getFirst("Content-Type"))
                .header("Idempotency-Key", exchange.getRequestHeaders().getFirst("Idempotency-Key"))
                .post(
                        exchange.getRequestURI().toString(),
                        exchange.getRequestBody().readAllBytes());
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.close();
    }
}
