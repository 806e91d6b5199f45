package dev.hindsight.faults;

import static dev.hindsight.faults.Cities.respondAsync;
import static dev.hindsight.model.problem.ErrorCode.BUSY;
import static dev.hindsight.testing.Api.json;
import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@Slow
class WaitingLoadsTest {

    private static final int LIMIT = 50;

    private static TestService service;

    private final Cities cities = Cities.on(service);

    @BeforeAll
    static void start() {
        service = TestService.start(
                TestService.shared().database(), Map.of("hindsight.limits.waiting-loads", Integer.toString(LIMIT)));
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void fiftyLoadsWaitWhileReadsAnswerAndTheNextIsToldToRetry() throws SQLException {
        List<CompletableFuture<Reply>> loads;
        try (var hold = Hold.beforeWriting(service.database(), cities.dimension())) {
            loads = IntStream.rangeClosed(1, LIMIT)
                    .mapToObj(day -> meanwhile(() -> move(cities.api(), day)))
                    .toList();
            hold.awaitStopped(1);
            await().until(() -> cities.api().get("/loads").items().size() == 1 + LIMIT);

            assertThat(cities.dimension().table("/members")).hasSize(2);
            assertThat(cities.api().accept("text/csv").get("/versions").text()).contains("Oslo");
            assertThat(cities.api().post("/lookups?asOf=now", "[{\"id\": 1}]").items())
                    .containsExactly(json("{\"surrogateKey\": 1}"));
            Reply refused = move(cities.api(), LIMIT + 1);
            refused.refused(BUSY, "hindsight.limits.waiting-loads");
            assertThat(refused.header("Retry-After")).matches("\\d+");
            assertThat(loads).noneMatch(CompletableFuture::isDone);
        }

        loads.forEach(load -> load.join().expect(201));
        move(cities.api(), LIMIT + 1).expect(201);
        assertMovedDaily(LIMIT + 1);
    }

    @Test
    void twoInstancesTakeTurnsAtOneDimension() throws SQLException {
        List<Api> instances = List.of(cities.api(), cities.dimension().api(TestService.shared()));
        List<CompletableFuture<Reply>> loads;
        try (var hold = Hold.beforeWriting(service.database(), cities.dimension())) {
            loads = IntStream.rangeClosed(1, 12)
                    .mapToObj(day -> meanwhile(() -> move(instances.get(day % 2), day)))
                    .toList();
            hold.awaitStopped(2);
            // Another dimension waits for neither.
            Cities.on(service);
        }

        assertThat(loads)
                .extracting(
                        load -> load.join().expect(201).json().get("revision").longValue())
                .doesNotHaveDuplicates();
        assertMovedDaily(12);
    }

    @Test
    void aBackgroundLoadShowsHowFarItHasCome() throws SQLException {
        try (var hold = Hold.beforeWriting(service.database(), cities.dimension())) {
            String running =
                    cities.sendSecondDay(respondAsync(cities.api())).expect(202).header("Location");
            hold.awaitStopped(1);
            String queued = respondAsync(cities.api())
                    .post("/loads?effectiveAt=2024-01-02", "[{\"id\": 3, \"city\": \"Lima\"}]")
                    .expect(202)
                    .header("Location");

            awaitProgress(running, "running", "{\"phase\": \"writing\", \"rows\": 2}");
            awaitProgress(queued, "queued", "{\"phase\": \"waiting\", \"rows\": 0}");
        }

        assertThat(cities.awaitStatus("applied").has("progress")).isFalse();
        cities.assertSecondDayIsWhole();
    }

    private static void awaitProgress(String location, String status, String progress) {
        await().untilAsserted(() -> {
            var report = service.api().get(location).ok();
            assertThat(report.get("status").asString()).isEqualTo(status);
            assertThat(report.get("progress")).isEqualTo(json(progress));
        });
    }

    /** A full load in which member 1 lives in a town of that day's own. */
    private static Reply move(Api api, int day) {
        return api.type("text/csv")
                .post("/loads?mode=full&effectiveAt=" + date(day), "id,city\n1,Town" + day + "\n2,Rome\n");
    }

    private void assertMovedDaily(int days) {
        assertThat(cities.dimension().table("/members/1/versions"))
                .containsExactlyElementsOf(IntStream.rangeClosed(0, days)
                        .mapToObj(day -> "1 %s %s %s"
                                .formatted(
                                        day == 0 ? "Oslo" : "Town" + day,
                                        date(day),
                                        day == days ? "9999-12-31" : date(day + 1)))
                        .toList());
        assertThat(cities.dimension().keys()).doesNotHaveDuplicates();
        assertThat(cities.dimension().isConsistent()).isTrue();
    }

    private static LocalDate date(int day) {
        return LocalDate.of(2024, 1, 1).plusDays(day);
    }
}
