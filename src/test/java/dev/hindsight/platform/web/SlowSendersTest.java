package dev.hindsight.platform.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class SlowSendersTest {

    private static final String LONG_BODY = "Content-Length: 1000000\r\n\r\n";

    private static TestService impatient;

    private final List<Socket> senders = new ArrayList<>();

    @BeforeAll
    static void start() {
        impatient = TestService.start(TestService.shared().database(), Map.of("hindsight.limits.body-lag", "1s"));
    }

    @AfterAll
    static void stop() {
        impatient.close();
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Socket sender : senders) {
            sender.close();
        }
    }

    @Test
    void aTrickleWithinAChunksHeaderIsRefusedToo() throws IOException {
        TestDimension d = TestDimension.declare(impatient, "id:integer, city", "");
        Socket sender =
                send(impatient, "POST", d.name() + "/loads", "text/csv", "Transfer-Encoding: chunked\r\n\r\nf;");

        await().until(() -> hasAnswer(sender) || !trickle(sender));

        assertThat(answer(sender)).startsWith("HTTP/1.1 400").contains("too slowly");
    }

    @ParameterizedTest
    @CsvSource({"POST, /loads, text/csv", "POST, /lookups?asOf=now, text/csv", "PUT, '', application/json"})
    void aTrickleIsRefusedThoughItNeverPausesForLong(String method, String path, String type) throws IOException {
        TestDimension d = TestDimension.declare(impatient, "id:integer, city", "");
        Socket sender = send(impatient, method, d.name() + path, type, LONG_BODY);

        await().until(() -> hasAnswer(sender) || !trickle(sender));

        assertThat(answer(sender)).startsWith("HTTP/1.1 400").contains("too slowly", "hindsight.limits.body-lag");
    }

    @ParameterizedTest
    @ValueSource(strings = {LONG_BODY, "Transfer-Encoding: chunked\r\n\r\nfffff\r\n"})
    void theRestOfARefusedBodyMustKeepPaceToo(String framing) throws IOException {
        Socket sender = send(impatient, "POST", "nowhere/loads", "text/csv", framing);

        assertThat(answer(sender)).startsWith("HTTP/1.1 404");
        await().until(() -> !trickle(sender));
    }

    @Test
    void aRefusedBodyThatComesPromptlyLeavesTheConnectionUsable() throws IOException {
        String next = "GET /api/v1/caller HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
        String body = "x".repeat(1_000_000);

        Socket sender = send(TestService.shared(), "POST", "nowhere/loads", "text/csv", LONG_BODY + body + next);

        assertThat(new String(sender.getInputStream().readAllBytes(), UTF_8))
                .containsSubsequence("HTTP/1.1 404", "HTTP/1.1 200", "anonymous");
    }

    /** A path that does not exist is refused at once, and its body is then read to be thrown away. */
    @ParameterizedTest
    @CsvSource({"100, /lookups?asOf=now", "500, /lookups?asOf=now", "500, /nothing", "1000, /loads"})
    void slowSendersDoNotKeepAPromptOneOut(int count, String path) throws IOException {
        TestDimension crowded = TestDimension.cities();
        TestDimension other = TestDimension.cities();
        for (int sender = 0; sender < count; sender++) {
            send(TestService.shared(), "POST", crowded.name() + path, "text/csv", LONG_BODY + "i");
        }
        await().atMost(30, SECONDS)
                .until(() -> senders.stream().filter(SlowSendersTest::hasAnswer).count() >= count - 100);

        other.revert(other.load("2024-01-01", "id,city", "1,Oslo"));

        // None has waited long enough to be too slow, so the load did not get through by outlasting them.
        for (Socket sender : senders) {
            if (hasAnswer(sender)) {
                assertThat(answer(sender)).containsAnyOf("was the slowest", "not-found");
            }
        }
        assertThat(crowded.api().get("/loads").ok().get("items")).isEmpty();
        // Only the second write to a closed connection fails.
        senders.forEach(SlowSendersTest::trickle);
        assertThat(senders).anyMatch(SlowSendersTest::trickle);
    }

    @Test
    void uploadsThatBreakOffTogetherShareOneConnectionToBeListed() throws IOException, SQLException {
        TestDimension crowded = TestDimension.cities();
        TestDimension other = TestDimension.cities();
        TestDatabase database = TestService.shared().database();
        Callable<Integer> waitingToList = database::sessionsWaitingForLocks;
        for (int count = 0; count < 50; count++) {
            Socket sender = send(
                    TestService.shared(),
                    "POST",
                    crowded.name() + "/loads",
                    "text/csv",
                    "Expect: 100-continue\r\n" + LONG_BODY);
            assertThat(sender.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 100");
        }

        try (Connection blocker = database.connect();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("select from hindsight.dimension where name = '" + crowded.name() + "' for update");
            hangUp();
            await().until(waitingToList, count -> count > 0);

            other.load("2024-01-01", "id,city", "1,Oslo");

            await().until(waitingToList, count -> count == 1);
        }

        await().untilAsserted(() -> assertThat(
                        crowded.api().get("/loads").ok().get("items").findValuesAsString("code"))
                .hasSize(50)
                .containsOnly("malformed-body"));
    }

    private Socket send(TestService service, String method, String path, String type, String rest) throws IOException {
        var sender = new Socket(InetAddress.getLoopbackAddress(), service.port());
        senders.add(sender);
        sender.setSoTimeout(60_000);
        String head = "%s /api/v1/dimensions/%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: %s\r\n";
        sender.getOutputStream().write((head.formatted(method, path, type) + rest).getBytes(UTF_8));
        return sender;
    }

    /** Sends one more byte, and says whether the connection is still open. */
    private static boolean trickle(Socket sender) {
        try {
            sender.getOutputStream().write(' ');
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    private static boolean hasAnswer(Socket sender) {
        try {
            return sender.getInputStream().available() > 0;
        } catch (IOException closed) {
            return true;
        }
    }

    /** Up to the end of a problem's JSON. */
    private static String answer(Socket sender) throws IOException {
        var answer = new StringBuilder();
        for (int next = 0; next != '}' && (next = sender.getInputStream().read()) >= 0; ) {
            answer.append((char) next);
        }
        return answer.toString();
    }
}
