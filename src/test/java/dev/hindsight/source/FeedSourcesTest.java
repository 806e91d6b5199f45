package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FeedSourcesTest {

    private static final String NEW_YEAR = "0 0 0 1 1 *";

    private final Pulled regions = Pulled.declare(Pulled.CITIES + ", 'feeds': [{'name': 'eu'}, {'name': 'us'}]");

    private Reply source(String feed, int id, String city) {
        String query = "select %d as id, '%s' as city".formatted(id, city);
        return regions.api()
                .put(
                        "/source?feed=" + feed,
                        Map.of("connection", "postgres", "query", query, "mode", "full", "schedule", NEW_YEAR));
    }

    private void redefine(String feeds) {
        regions.api()
                .put("", ("{'key': ['id'], " + Pulled.CITIES + ", 'feeds': " + feeds + "}").replace('\'', '"'))
                .ok();
    }

    @Test
    void eachFeedHasItsOwnSourceAndLastRun() {
        source("eu", 1, "Oslo").expect(201);
        source("us", 2, "Reno").expect(201);

        JsonNode load = regions.run("?feed=eu").expect(201).json();

        assertThat(load.path("feed").asString()).isEqualTo("eu");
        assertThat(regions.api().get("/source?feed=eu").ok().at("/lastRun/loadId"))
                .isEqualTo(load.path("id"));
        assertThat(regions.api().get("/source?feed=us").ok().path("lastRun").isNull())
                .isTrue();
        regions.run("?feed=us").expect(201);
        assertThat(regions.cities()).containsExactly("Oslo", "Reno");

        regions.api().delete("/source?feed=eu").expect(204);
        regions.run("?feed=eu").refused(ErrorCode.NOT_FOUND, "feed eu");
        regions.api().get("/source?feed=us").ok();
    }

    @Test
    void aFeedMustBeDeclared() {
        source("asia", 1, "Pune").refused(ErrorCode.INVALID_PARAMETER, "eu, us");
        regions.api().get("/source").refused(ErrorCode.INVALID_PARAMETER, "names no feed");
    }

    @Test
    void anIdempotencyKeyIsForOneFeed() {
        source("eu", 1, "Oslo").expect(201);
        source("us", 2, "Reno").expect(201);
        Api keyed = regions.api().header("Idempotency-Key", "night-1");
        JsonNode first = keyed.post("/source/runs?feed=us").expect(201).json();

        keyed.post("/source/runs?feed=eu").refused(ErrorCode.IDEMPOTENCY_MISMATCH);
        redefine("[{'name': 'eu'}, {'name': 'america', 'renamedFrom': 'us'}]");
        assertThat(keyed.post("/source/runs?feed=america").expect(201).json().path("id"))
                .isEqualTo(first.path("id"));
    }

    @Test
    void schedulesThatFireTogetherEachRun() {
        source("eu", 1, "Oslo").expect(201);
        source("us", 2, "Reno").expect(201);

        ScheduleTest.owe(Services.PATIENT.database(), regions, "2020-01-01Z");

        await().until(regions::cities, List.of("Oslo", "Reno")::equals);
    }

    @Test
    void aSourceFollowsItsFeedsRenameAndEndsWithIt() {
        source("eu", 1, "Oslo").expect(201);
        source("us", 2, "Reno").expect(201);

        redefine("[{'name': 'europe', 'renamedFrom': 'eu'}]");
        redefine("[{'name': 'europe'}, {'name': 'us'}]");
        ScheduleTest.owe(Services.PATIENT.database(), regions, "2020-01-01Z");

        await().until(() -> Services.PATIENT
                .jdbc()
                .sql("""
                                        select count(*) = 0 from hindsight.source join hindsight.dimension d on d.id = dimension_id
                                        where name = ? and next_run < now()
                                        """)
                .param(regions.name())
                .query(Boolean.class)
                .single());
        assertThat(regions.loads("feed")).containsExactly("europe");
        regions.api().get("/source?feed=us").refused(ErrorCode.NOT_FOUND);
    }
}
