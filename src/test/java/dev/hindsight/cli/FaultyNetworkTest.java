package dev.hindsight.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.source.Services;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command talks to a proxy that misbehaves. */
@Slow
class FaultyNetworkTest {

    private static final String KEY = "a-key-that-must-not-show";

    private final AtomicInteger requests = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private HttpServer proxy;
    private Shell shell;

    @BeforeEach
    void startProxy(@TempDir Path folder) throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.setExecutor(threads);
        proxy.start();
        shell = new Shell(
                folder,
                Map.of("HINDSIGHT_URL", "http://127.0.0.1:" + proxy.getAddress().getPort(), "HINDSIGHT_KEY", KEY));
    }

    @AfterEach
    void stopProxy() {
        threads.shutdownNow();
        proxy.stop(0);
    }

    @Test
    void aLoadWhoseAnswerIsLostIsRetriedAndStoredOnce() {
        TestDimension cities = TestDimension.cities();
        shell.write("a.csv", "id,city", "1,Oslo");
        loseTheFirstAnswerToAPost(TestService.shared());

        assertThat(shell.ok("load " + cities.name() + " ./a.csv")).contains("a.csv: load ", "1 new");
        assertThat(requests).hasValue(2);
        assertThat(cities.items("/loads")).hasSize(1);
    }

    @Test
    void aSourcesRunWhoseAnswerIsLostIsRetriedAndStoredOnce() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, "");
        cities.source(Origin.POSTGRES.id(), "'table': '$t'").expect(201);
        loseTheFirstAnswerToAPost(Services.PATIENT);

        assertThat(shell.ok("run " + cities.name())).contains("source main: load ", "2 new");
        assertThat(requests).hasValue(2);
        assertThat(cities.api().get("/loads").items()).hasSize(1);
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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServiceThatFallsSilentEndsTheCommand(boolean beginsToAnswer) {
        proxy.createContext("/", exchange -> {
            if (beginsToAnswer && exchange.getRequestURI().getPath().contains("customer")) {
                exchange.getResponseHeaders().add("Hindsight-Revision", "1");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("id\n1\n".getBytes(UTF_8));
                exchange.getResponseBody().flush();
            }
            await(new CountDownLatch(1));
        });

        assertThat(shell.run("export customer -o ./out.csv --timeout 1 --retries 0")
                        .exits(1)
                        .err())
                .contains("Timed out");
        assertThat(shell.folder()).isEmptyDirectory();
    }

    @Test
    void aLoadMayOutlastTheTimeoutWhileTheServiceLives() {
        TestDimension cities = TestDimension.cities();
        shell.write("a.csv", "id,city", "1,Oslo");
        var signsOfLife = new CountDownLatch(3);
        proxy.createContext("/api/v1/caller", exchange -> {
            answer(exchange, 200, "{}");
            signsOfLife.countDown();
        });
        proxy.createContext("/", exchange -> {
            Reply reply = forward(exchange, TestService.shared());
            if (exchange.getRequestMethod().equals("POST")) {
                await(signsOfLife);
            }
            answer(exchange, reply.status(), reply.text());
        });

        assertThat(shell.ok("load " + cities.name() + " ./a.csv --timeout 3 --retries 0"))
                .contains("1 new");
    }

    @Test
    void requestsGoThroughTheProxyThatTheEnvironmentNames() {
        proxy.createContext("/", exchange -> {
            boolean signedIn =
                    "Basic YW5uOnBAc3M=".equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            answer(exchange, signedIn ? 200 : 407, "{\"items\": [{\"label\": \"" + exchange.getRequestURI() + "\"}]}");
        });
        String address = "127.0.0.1:" + proxy.getAddress().getPort();
        String url = TestService.shared().url();

        assertThat(with(url, "http_proxy", "http://ann:p%40ss@" + address).ok("loads a"))
                .contains(url + "/api/v1/");
        assertThat(with(url, "HTTP_PROXY", "ann:wrong@" + address)
                        .run("loads a")
                        .exits(1)
                        .err())
                .contains("HTTP_PROXY", "password")
                .doesNotContain("wrong");
    }

    @Test
    void aSecureServiceIsReachedThroughATunnelThatShowsTheProxyNoKey() throws Exception {
        try (var tunnels = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Future<List<String>> request = threads.submit(() -> {
                try (Socket socket = tunnels.accept()) {
                    var reader = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
                    List<String> lines =
                            reader.lines().takeWhile(line -> !line.isEmpty()).toList();
                    socket.getOutputStream()
                            .write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                    return lines;
                }
            });
            String service = "127.0.0.1:" + proxy.getAddress().getPort();

            assertThat(with("https://" + service, "HTTPS_PROXY", "127.0.0.1:" + tunnels.getLocalPort())
                            .run("loads a --retries 0")
                            .exits(1)
                            .err())
                    .contains("HTTPS_PROXY", "403");
            assertThat(request.get())
                    .startsWith("CONNECT " + service + " HTTP/1.1")
                    .noneMatch(line -> line.contains(KEY));
        }
    }

    private Shell with(String url, String variable, String value) {
        return new Shell(shell.folder(), Map.of("HINDSIGHT_URL", url, "HINDSIGHT_KEY", KEY, variable, value));
    }

    private static void await(CountDownLatch latch) throws IOException {
        try {
            latch.await();
        } catch (InterruptedException testEnded) {
            throw new IOException(testEnded);
        }
    }

    private void loseTheFirstAnswerToAPost(TestService service) {
        proxy.createContext("/", exchange -> {
            Reply reply = forward(exchange, service);
            boolean lost = exchange.getRequestMethod().equals("POST") && requests.incrementAndGet() == 1;
            answer(exchange, lost ? 504 : reply.status(), lost ? "Gateway timeout" : reply.text());
        });
    }

    private static Reply forward(HttpExchange exchange, TestService service) throws IOException {
        Api api = service.api();
        if (exchange.getRequestMethod().equals("GET")) {
            return api.get(exchange.getRequestURI().toString());
        }
        return api.type(Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Content-Type"), "text/plain"))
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
