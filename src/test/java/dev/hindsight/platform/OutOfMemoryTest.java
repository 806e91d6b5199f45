package dev.hindsight.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;

/** The service really runs out of memory here, in a JVM of its own. */
@Slow
class OutOfMemoryTest {

    /** A small heap is soon filled. */
    private static final DataSize HEAP = DataSize.ofMegabytes(144);

    @TempDir
    Path folder;

    @Test
    void aRequestThatRunsOutSaysSoAndTheServiceGoesOn() {
        var settings = new HashMap<>(TestDatabase.fresh().settings());
        settings.put("heap-probe", "true");
        try (var service = ServiceProcess.launch(folder, settings, HEAP).awaitServing()) {
            // Each periodic task runs out on its first run.
            await().until(() ->
                    service.api().get("/api/heap/periodic-runs").ok().asLong() > 1);

            for (String way : List.of("array", "future", "result", "failed-rollback")) {
                service.api().get("/api/heap/" + way).refused(ErrorCode.UNAVAILABLE, "ran out of memory", "-Xmx");
                service.api().get("/actuator/health").expect(200);
            }
        }
    }

    @Test
    void aServiceThatCanNoLongerAcceptRequestsExitsAndStopsItsDatabase() {
        try (var service = ServiceProcess.launch(folder, Map.of("heap-probe", "true"), HEAP)
                .awaitServing()) {
            int port = URI.create(service.url()).getPort();

            send(port, "/api/heap/fill");

            // Tomcat's acceptor and poller need memory for each connection.
            await().pollInterval(Duration.ofMillis(100)).until(() -> {
                send(port, "/api/v1/caller");
                return service.log().contains("Exiting, because thread");
            });

            assertThat(service.awaitExit()).isEqualTo(FatalErrors.EXIT_STATUS);
            assertThat(folder.resolve("hindsight-data/postgres/postmaster.pid")).doesNotExist();
        }
    }

    private static void send(int port, String path) {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000);
            socket.getOutputStream()
                    .write(("GET " + path + " HTTP/1.0\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException noLongerAccepted) {
            // That is what the test waits for.
        }
    }
}
