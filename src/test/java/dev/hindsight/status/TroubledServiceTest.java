package dev.hindsight.status;

import static dev.hindsight.status.StatusTest.states;
import static dev.hindsight.status.StatusTest.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.MovableClock;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** A service of its own, with a clock that moves, and with its database as a source and for targets. */
@Slow
class TroubledServiceTest {

    private static final Pattern SELECTOR = Pattern.compile("(hindsight_\\w+)(?:\\{(.*?)})?");
    private static final Pattern LABEL_IN_SUMMARY = Pattern.compile("\\$labels\\.(\\w+)");

    private final TestDatabase database = TestDatabase.fresh();
    private final MovableClock clock = new MovableClock();
    private final TestService service = TestService.start(
            database,
            Map.of(
                    "hindsight.connections.erp.url", database.url(),
                    "hindsight.connections.erp.writable", "true",
                    "hindsight.connections.erp.username", database.username(),
                    "hindsight.connections.erp.password", database.password()),
            clock);

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void aPollThatFindsNothingNewEndsAFailureAndKeepsTheFeedFresh() {
        TestDimension d = TestDimension.declare(service, "id:integer, city", "'staleAfter': 'PT1H'");
        d.execute("create table shop as select 1 as id, 'Oslo' as city, timestamptz '2024-01-01' as changed");
        d.api().put("/source", """
                {"connection": "erp", "table": "shop", "watermark": {"column": "changed"}, "schedule": "* * * * * *"}
                """).expect(201);
        await().untilAsserted(() -> assertThat(states(d)).containsExactly("main ok"));

        d.execute("alter table shop rename to gone");
        await().untilAsserted(() -> assertThat(states(d)).containsExactly("main failed"));

        d.execute("alter table gone rename to shop");
        clock.forward(Duration.ofHours(2));
        await().untilAsserted(() -> assertThat(states(d)).containsExactly("main ok"));
        assertThat(d.items("/loads?status=applied")).hasSize(1);

        d.api().delete("/source").expect(204);
        await().untilAsserted(() -> assertThat(states(d)).containsExactly("main stale"));
    }

    @Test
    void everyAlertRuleFindsItsTroubleInTheMetricsOfANewInstance() throws IOException {
        TestDimension d = TestDimension.declare(
                service,
                "id:integer, city",
                "'retention': 'P1Y', 'feeds': [{'name': 'broken'}, {'name': 'dead', 'staleAfter': 'PT1H'}, {'name': 'rough'}]");
        d.post("feed=rough&mode=full&maxRejects=1", "id,city", "1,Oslo", "two,Rome")
                .expect(201);
        d.post("feed=broken", "id,city", "one,Oslo").expect(422);
        d.api()
                .put("/targets/lost", Map.of("connection", "erp", "table", "nowhere.shop", "relation", "current"))
                .expect(201);
        await().untilAsserted(() ->
                assertThat(states(d)).containsExactly("broken failed", "dead stale", "rough ok", "lost failed"));
        assertThat(status(d).get("overdueRetentions")).isEmpty();

        // The database's clock stays behind, so the retention takes no step.
        clock.forward(Duration.ofDays(2));
        service.api().post("/api/v1/change-events", """
                [{"op": "c", "after": {"id": 1}, "source": {"connector": "postgresql", "schema": "public", "table": "shop_2024", "lsn": 1, "ts_ms": 1704110400000}}]
                """).ok();

        try (TestService next = TestService.start(database, Map.of(), clock)) {
            List<String> series = next.api()
                    .accept("text/plain")
                    .get("/actuator/prometheus")
                    .text()
                    .lines()
                    .toList();
            assertThat(series).contains("hindsight_healthy 0.0");
            JsonNode rules =
                    Api.JSON.valueToTree(new Load(LoadSettings.builder().build())
                            .loadFromString(Files.readString(Path.of("docs/alerts.yml"))));
            assertThat(rules.at("/groups/0/rules")).hasSize(8).allSatisfy(rule -> expectSeriesFor(rule, series));
        }

        assertThat(status(d).at("/skippedTables/0/table").asString()).isEqualTo("public.shop_2024");
        TestDimension.declare(service, "id:integer", "'loadDefaults': {'table': 'shop_2024'}");
        assertThat(status(d).get("skippedTables")).isEmpty();
    }

    private static void expectSeriesFor(JsonNode rule, List<String> series) {
        String expression = rule.get("expr").asString();
        MatchResult selector =
                SELECTOR.matcher(expression).results().findFirst().orElseThrow();
        List<String> labels = LABEL_IN_SUMMARY
                .matcher(rule.at("/annotations/summary").asString())
                .results()
                .map(label -> label.group(1))
                .toList();
        assertThat(series)
                .as(expression)
                .filteredOn(line -> line.matches(selector.group(1) + "[{ ].*")
                        && line.contains(Objects.toString(selector.group(2), "")))
                .filteredOn(line -> expression.startsWith("absent") || line.endsWith(" 1.0"))
                .singleElement()
                .matches(line ->
                        labels.stream().allMatch(label -> line.contains(label + "=") && expression.contains(label)));
    }
}
