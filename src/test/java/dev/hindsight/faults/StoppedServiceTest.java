package dev.hindsight.faults;

import static dev.hindsight.faults.Cities.respondAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One instance stops during a load, and another on the same database tells what became of it. */
@Slow
class StoppedServiceTest {

    private final TestDatabase database = TestService.shared().database();
    private final Cities cities = Cities.on(TestService.shared());

    @TempDir
    Path folder;

    @Test
    void aKilledInstanceLosesOnlyWhatItHadNotCommitted() throws SQLException {
        Cities acknowledged = Cities.on(TestService.shared());
        try (var doomed = ServiceProcess.start(folder, database.settings())) {
            long committed = acknowledged
                    .sendSecondDay(doomed.api().under(acknowledged.path()))
                    .expect(201)
                    .json()
                    .get("id")
                    .longValue();
            try (var hold = Hold.beforeCommitting(database)) {
                Api api = respondAsync(doomed.api().under(cities.path()));
                cities.sendSecondDay(api).expect(202);
                api.post("/loads", "[{\"id\": 4, \"city\": \"Queued\"}]").expect(202);
                hold.awaitStopped(1);
                doomed.kill();
            }
            cities.shortenTheWaitForLostLoads();

            await().untilAsserted(() -> assertThat(cities.api().get("/loads").items())
                    .extracting(load -> load.get("status").asString())
                    .containsExactly("failed", "failed", "applied"));
            cities.assertFailsAndCanBeRetried("unavailable");
            assertThat(doomed.temporaryFolder()).isDirectoryNotContaining("glob:**/hindsight-*");

            acknowledged.assertSecondDayIsWhole();
            assertThat(acknowledged
                            .sendSecondDay(acknowledged.api())
                            .expect(201)
                            .json()
                            .get("id")
                            .longValue())
                    .isEqualTo(committed);
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A process cannot be asked to stop")
    void aGracefulShutdownLetsABackgroundLoadFinish() throws SQLException {
        try (var leaving = ServiceProcess.start(folder, database.settings())) {
            CompletableFuture<Void> stopped;
            try (var hold = Hold.beforeWriting(database, cities.dimension())) {
                cities.sendSecondDay(respondAsync(leaving.api().under(cities.path())))
                        .expect(202);
                hold.awaitStopped(1);
                stopped = CompletableFuture.runAsync(leaving::close);
                await().until(() -> leaving.log().contains("Waiting for background loads"));
            }
            stopped.join();

            assertThat(cities.latestLoad().get("status").asString()).isEqualTo("applied");
            cities.assertSecondDayIsWhole();
            assertThat(leaving.log()).contains("status=applied").doesNotContain(" WARN ", " ERROR ");
        }
    }
}
