package dev.hindsight.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import tools.jackson.databind.JsonNode;

/** A dimension with one acknowledged load, and a second load for a fault to strike. */
record Cities(TestDimension dimension) {

    static final String SECOND_DAY = "id,city\n1,Bergen\n3,Lima\n";

    static Cities on(TestService service) {
        var dimension = TestDimension.declare(service, "id:integer, city", "");
        dimension.full("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        return new Cities(dimension);
    }

    static Api respondAsync(Api api) {
        return api.header("Prefer", "respond-async");
    }

    String path() {
        return "/api/v1/dimensions/" + dimension.name();
    }

    Api api() {
        return dimension.api();
    }

    /** Always with the same Idempotency-Key, as an orchestrator's retries are. */
    Reply sendSecondDay(Api api) {
        return api.header("Idempotency-Key", "second-day")
                .type("text/csv")
                .post("/loads?mode=full&effectiveAt=2024-01-02", SECOND_DAY);
    }

    JsonNode latestLoad() {
        return api().get("/loads").items().get(0);
    }

    /** Gives the latest load's report. The database may be away meanwhile. */
    JsonNode awaitStatus(String status) {
        await().untilAsserted(
                        () -> assertThat(latestLoad().path("status").asString()).isEqualTo(status));
        return latestLoad();
    }

    /**
     * A load is given up once it has been silent for 15 seconds. This spares a test most of that wait, and leaves enough
     * of it for a heartbeat that wrongly goes on to be heard.
     */
    void shortenTheWaitForLostLoads() {
        dimension.execute("""
                update hindsight.load set seen_at = now() - interval '13 seconds'
                where dimension_id = (select id from hindsight.dimension where name = '$name')
                """);
    }

    void assertSecondDayIsAbsent() {
        assertThat(dimension.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31", "2 Rome 2024-01-01 9999-12-31");
        assertThat(api().get("/members/3/observations").text()).doesNotContain("Lima");
        assertThat(dimension.isConsistent()).isTrue();
    }

    void assertSecondDayIsWhole() {
        assertThat(dimension.history())
                .containsExactly(
                        "1 Oslo 2024-01-01 2024-01-02",
                        "1 Bergen 2024-01-02 9999-12-31",
                        "2 Rome 2024-01-01 2024-01-02",
                        "3 Lima 2024-01-02 9999-12-31");
        assertThat(dimension.isConsistent()).isTrue();
    }

    /** The struck load left nothing, not even a claim on its Idempotency-Key. */
    void assertFailsAndCanBeRetried(String code) {
        assertThat(awaitStatus("failed").at("/problem/code").asString()).isEqualTo(code);
        assertSecondDayIsAbsent();
        sendSecondDay(api()).expect(201);
        assertSecondDayIsWhole();
    }
}
