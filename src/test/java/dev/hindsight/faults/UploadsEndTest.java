package dev.hindsight.faults;

import static dev.hindsight.faults.Cities.respondAsync;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However an upload ends, its files go with it. Every sort spills here, so that those files count too. */
@Slow
@EnabledOnOs(value = OS.LINUX, disabledReason = "Reads the list of open files")
class UploadsEndTest {

    private static TestService service;

    private final Cities cities = Cities.on(service);
    private final TemporaryFiles files = new TemporaryFiles();

    @BeforeAll
    static void start() {
        service = TestService.start(TestService.shared().database(), Map.of("hindsight.tuning.sort-buffer", "1B"));
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    /** Each body breaks off after a whole row, where it could pass for a whole file. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Type: text/csv\r\nContent-Length: 1000\r\n\r\nid,city\n1,Bergen\n",
                "Content-Type: text/csv\r\nTransfer-Encoding: chunked\r\n\r\n11\r\nid,city\n1,Bergen\n\r\n"
            })
    void aClientThatHangsUpMidUploadLoadsNothing(String rest) throws IOException {
        try (Socket client = send(rest)) {
            files.awaitOpen(1);
            client.shutdownOutput();
        }

        cities.assertFailsAndCanBeRetried("malformed-body");
        files.awaitOpen(0);
    }

    @Test
    void aClientThatHangsUpAfterItsUploadGetsTheAnswerOnItsRetry() throws IOException, SQLException {
        String body = Cities.SECOND_DAY;
        try (var hold = Hold.beforeWriting(service.database(), cities.dimension());
                Socket client =
                        send("Content-Type: text/csv\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)) {
            hold.awaitStopped(1);
            assertThat(files.opened()).anyMatch(file -> file.contains(".scratch"));
            client.setSoLinger(true, 0);
        }

        assertThat(cities.sendSecondDay(cities.api()).expect(201).json()).isEqualTo(cities.latestLoad());
        assertThat(cities.api().get("/loads").items()).hasSize(2);
        cities.assertSecondDayIsWhole();
        files.awaitOpen(0);
    }

    @Test
    void noOutcomeLeavesAFileOpen() {
        Api csv = cities.api().type("text/csv");
        csv.post("/loads?dryRun=true&mode=full", Cities.SECOND_DAY).expect(200);
        csv.post("/loads", "id,city\n1,Bergen\nx,Lima\n").expect(422);
        csv.post("/loads", "id,city\n1,Bergen\n1,Lima\n").expect(422);
        csv.post("/loads?mode=full", "id,city\n9,Lima\n").expect(409);
        csv.header("Content-Encoding", "gzip").post("/loads", "not gzip").expect(400);
        csv.post("/lookups?asOf=now&onMissing=infer", "id\n1\nx\n").expect(422);
        csv.accept("text/csv").post("/lookups?asOf=now", "id\n1\n9\n").expect(200);
        respondAsync(csv).post("/loads", "id,city\nx,Lima\n").expect(202);
        cities.awaitStatus("failed");
        cities.sendSecondDay(cities.api()).expect(201);
        cities.sendSecondDay(respondAsync(cities.api())).expect(202);
        csv.header("Idempotency-Key", "second-day").post("/loads", "id\n1\n").expect(422);
        cities.dimension().revert(cities.latestLoad());

        files.awaitOpen(0);
    }

    private Socket send(String rest) throws IOException {
        var client = new Socket(InetAddress.getLoopbackAddress(), service.port());
        String start = "POST " + cities.path() + "/loads?mode=full&effectiveAt=2024-01-02 HTTP/1.1\r\n"
                + "Host: localhost\r\nIdempotency-Key: second-day\r\n";
        client.getOutputStream().write((start + rest).getBytes(UTF_8));
        return client;
    }
}
