package dev.hindsight.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.core.StatementCallback;
import tools.jackson.databind.JsonNode;

/** Today's service on a database in stored format 1. The one test that changes its history runs last. */
@Slow
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradedFormat1Test {

    private final TestDatabase database = Release.FORMAT_1.restore();
    private final List<String> grantsBefore = grants();
    private final TestService service = TestService.start(database, database.asWritableConnection("erp"));
    private final Api dimensions = service.api().under("/api/v1/dimensions");

    @AfterAll
    void stop() {
        service.close();
    }

    @Test
    void everyRevisionReadsAsBefore() {
        // A dimension with only key columns had one version for each member, which is what Type 1 now means.
        assertThat(Replay.differences(service.api(), Release.FORMAT_1.reads(), "nextRun"))
                .containsExactly("GET  /items/5/scdType was 2, and is 1", "GET /tag /scdType was 2, and is 1");
    }

    @Test
    void whatIsStoredIsWhatTodaysRulesGive() {
        assertConsistent();
    }

    @Test
    void everyViewHasItsRows() {
        Release.FORMAT_1
                .relations()
                .forEachEntry((view, rows) ->
                        assertThat(rowsOf(view)).as(view).containsExactlyInAnyOrderElementsOf(rows.values()));
    }

    @Test
    void everyDimensionGainsItsLatestView() {
        LatestViews.assertEachDimensionHasOne(database, dimensions);
    }

    @Test
    void grantsStand() {
        assertThat(grantsBefore).anyMatch(grant -> grant.contains("pg_monitor"));
        assertThat(grants()).containsAll(grantsBefore);
    }

    @Test
    void aStoredDefinitionSentAgainChangesNothing() {
        for (JsonNode definition : dimensions.get("").items()) {
            String path = "/" + definition.get("name").stringValue();
            assertThat(dimensions.put(path, definition).ok().get("revision")).isEqualTo(definition.get("revision"));
        }
    }

    @Test
    void aRetryUnderAnOldKeyFindsItsLoad() {
        assertThat(keyedLoads()).hasSize(11);
        assertThat(Replay.differences(service.api(), keyedLoads(), "status")).isEmpty();
    }

    @Test
    void anOldKeyWithAnotherRequestIsRefused() {
        for (Exchange load : keyedLoads()) {
            if (!load.path().contains("label=")) {
                load.withParameter("label=other").sendTo(service.api()).refused(ErrorCode.IDEMPOTENCY_MISMATCH);
            }
            if (load.body() != null) {
                load.withBody(load.body() + "\n").sendTo(service.api()).refused(ErrorCode.IDEMPOTENCY_MISMATCH);
            }
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void newLoadsAndRevertsOfOldOnesDoWhatTheyDidThen() {
        String[] clockTimes = {"receivedAt", "finishedAt", "addedAt", "updatedAt", "revertedAt", "at"};

        assertThat(Replay.differences(service.api(), Release.FORMAT_1.sequel(), clockTimes))
                .isEmpty();
        assertConsistent();
    }

    /** A load that failed or was reverted has freed its key. */
    private static List<Exchange> keyedLoads() {
        return Release.FORMAT_1.writes().stream()
                .filter(write -> write.key() != null && !write.key().startsWith("freed-"))
                .toList();
    }

    private void assertConsistent() {
        assertThat(dimensions.get("").items()).hasSize(10).allSatisfy(definition -> {
            JsonNode result = dimensions
                    .post("/" + definition.get("name").stringValue() + "/verify")
                    .ok();
            assertThat(result.get("mismatches")).isEmpty();
            assertThat(result.get("consistent").booleanValue()).isTrue();
        });
    }

    private List<JsonNode> rowsOf(String view) {
        return new JdbcTemplate(database.dataSource()).execute((StatementCallback<List<JsonNode>>) statement -> {
            statement.execute("set timezone = 'UTC'");
            return new RowMapperResultSetExtractor<>((row, number) -> Api.json(row.getString(1)))
                    .extractData(statement.executeQuery("select to_jsonb(shown) from " + view + " shown"));
        });
    }

    private List<String> grants() {
        return database.jdbc().sql("""
                select relname || ' ' || unnest(relacl) from pg_class where relnamespace = 'dimensions'::regnamespace
                union all
                select attrelid::regclass || '.' || attname || ' ' || unnest(attacl) from pg_attribute
                union all
                select oid::regprocedure || ' ' || coalesce(proacl::text, 'default') from pg_proc
                where pronamespace = 'dimensions'::regnamespace
                """).query(String.class).list();
    }
}
