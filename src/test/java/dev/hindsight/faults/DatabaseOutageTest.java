package dev.hindsight.faults;

import static dev.hindsight.model.problem.ErrorCode.UNAVAILABLE;
import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.platform.postgres.EmbeddedPostgres;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a server of its own, which the tests stop and kill. The service is never restarted. */
@Slow
class DatabaseOutageTest {

    @TempDir
    static Path folder;

    private static EmbeddedPostgres server;
    private static TestService service;

    private final Cities cities = Cities.on(service);

    @BeforeAll
    static void start() {
        // Under root, the server runs as another account.
        folder.toFile().setExecutable(true, false);
        server = EmbeddedPostgres.start(folder);
        service = TestService.start(
                TestDatabase.of(server), Map.of("spring.datasource.hikari.connection-timeout", "2500"));
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        server.close();
    }

    @Test
    void aKilledDatabaseKeepsWhatWasAcknowledgedAndNothingOfTheLoadUnderWay() throws IOException, SQLException {
        try (var hold = Hold.beforeCommitting(service.database())) {
            CompletableFuture<Reply> load = meanwhile(() -> cities.sendSecondDay(cities.api()));
            hold.awaitStopped(1);
            killServer();
            assertUnavailable(load.join());
        }

        awaitRecovery();
        cities.assertFailsAndCanBeRetried("unavailable");
    }

    @Test
    void whileTheDatabaseIsDownEveryRequestIsToldToRetry() throws IOException, SQLException {
        try (var hold = Hold.beforeCommitting(service.database())) {
            CompletableFuture<Reply> load = meanwhile(() -> cities.sendSecondDay(cities.api()));
            hold.awaitStopped(1);
            server.close();
            CompletableFuture<Reply> health = meanwhile(() -> service.api().get("/actuator/health"));
            List.of(
                            load,
                            meanwhile(() -> cities.api().get("/members")),
                            meanwhile(() -> cities.api().accept("text/csv").get("/versions")),
                            meanwhile(() -> cities.api().post("/lookups?asOf=now", "[{\"id\": 1}]")),
                            meanwhile(() -> cities.api().post("/verify")),
                            meanwhile(() -> cities.dimension().redefine("", "id:integer, city, zip", "")),
                            meanwhile(() -> cities.sendSecondDay(cities.api())))
                    .forEach(request -> assertUnavailable(request.join()));
            health.join().expect(503);
        } finally {
            server.close();
            server = EmbeddedPostgres.start(folder);
        }

        awaitRecovery();
        cities.assertFailsAndCanBeRetried("unavailable");
    }

    /** The postmaster first, so that it cannot clear up after the others. */
    private static void killServer() throws IOException {
        String pid =
                Files.readAllLines(folder.resolve("postgres/postmaster.pid")).get(0);
        ProcessHandle postmaster = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
        Stream.concat(Stream.of(postmaster), postmaster.descendants()).toList().forEach(ProcessHandle::destroyForcibly);
    }

    private static void assertUnavailable(Reply reply) {
        reply.refused(UNAVAILABLE);
        assertThat(reply.header("Retry-After")).matches("\\d+");
    }

    private void awaitRecovery() {
        await().untilAsserted(() -> service.api().get("/actuator/health").expect(200));
        await().ignoreExceptions().untilAsserted(cities::shortenTheWaitForLostLoads);
    }
}
