package dev.hindsight.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Today's service on a database in stored format 2. The tests that add to its history run last. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradedFormat2Test {

    private final TestDatabase database = Release.FORMAT_2.restore();
    private final TestService service = TestService.start(database, database.asWritableConnection("erp"));
    private final Api dimensions = service.api().under("/api/v1/dimensions");

    @AfterAll
    void stop() {
        service.close();
    }

    @Test
    void everyRevisionReadsAsBefore() {
        // That one read names no revision, so it gets the upgrade's.
        assertThat(Replay.differences(service.api(), Release.FORMAT_2.reads()))
                .containsExactly("GET /account/members/b/observations /revision was 3, and is 4");
    }

    @Test
    void whatIsStoredIsWhatTodaysRulesGive() {
        assertThat(dimensions.get("").items())
                .hasSize(6)
                .allSatisfy(definition -> assertThat(dimensions
                                .post("/" + definition.get("name").stringValue() + "/verify")
                                .ok()
                                .get("mismatches"))
                        .isEmpty());
    }

    @Test
    void everyDimensionGainsItsLatestView() {
        LatestViews.assertEachDimensionHasOne(database, dimensions);
    }

    @Test
    void onlyADimensionWhoseHistoryChangesGetsARevision() {
        assertThat(database.jdbc()
                        .sql(
                                "select name from hindsight.revision join hindsight.dimension on dimension.id = dimension_id where made_by = 'upgrade'")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder("account", "pulled");
    }

    @Test
    void anExtractNoLongerUndoesAChange() {
        assertThat(history("account")).containsExactly("a free 2024-01-01", "a gold 2024-03-01", "b team 2024-01-05");
        dimensions.get("/account/members/a/origins?revision=3").refused(ErrorCode.NOT_FOUND, "upgrade");
        dimensions.get("/account/members/b/origins?revision=3").ok();
        assertThat(history("manual")).containsExactly("a free 2024-03-01");
    }

    @Test
    void aWatermarksFirstRunNoLongerInventsAVersion() {
        assertThat(history("pulled"))
                .containsExactly(
                        "a free 2024-01-01",
                        "a plus 2024-02-01",
                        "a team 2024-03-01",
                        "b free 2024-02-01",
                        "b plus 2024-02-10",
                        "c gold 2024-02-20");
    }

    @Test
    void aRetryUnderAnOldKeyFindsItsLoad() {
        List<Exchange> keyed = Release.FORMAT_2.writes().stream()
                .filter(write -> write.key() != null)
                .toList();

        assertThat(keyed).hasSize(2);
        assertThat(Replay.differences(service.api(), keyed)).isEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void theSourceTheTargetAndTheErasuresGoOn() {
        database.jdbc()
                .sql("insert into erp_plan values ('d', 'free', '2024-04-01Z')")
                .update();
        dimensions.post("/pulled/source/runs").expect(201);
        Api csv = dimensions.type("text/csv");
        csv.post("/customer/loads?feed=crm", "id,city\n5,Kyiv\n").expect(201);
        JsonNode rerun = csv.post("/person/loads", "id,name,city\n2,Bo,Rome\n3,Cy,Bern\n")
                .expect(201)
                .json();

        assertThat(history("pulled")).hasSize(7).endsWith("d free 2024-04-01");
        assertThat(rerun.get("suppressed").intValue()).isEqualTo(1);
        assertThat(rerun.at("/members/unchanged").intValue()).isEqualTo(1);
        await().untilAsserted(() -> assertThat(database.jdbc()
                        .sql("select city from dim_customer where id = 5")
                        .query(String.class)
                        .list())
                .containsExactly("Kyiv"));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void anErasedKeyComesBackOnlyWithAMemberThatWasErased() {
        Api csv = dimensions.type("text/csv");
        String header = "surrogate_key,id,name,valid_from\n";
        dimensions.post("/person/members/2/readmit").expect(204);

        csv.post("/person/loads?mode=import", header + "2,9,Ed,2024-01-01\n").refused(ErrorCode.KEY_CONFLICT);
        csv.post("/person/loads?mode=import", header + "2,2,Bo,2024-01-01\n").expect(201);

        assertThat(dimensions
                        .get("/person/versions/2")
                        .ok()
                        .at("/attributes/name")
                        .stringValue())
                .isEqualTo("Bo");
    }

    private List<String> history(String dimension) {
        return database.jdbc()
                .sql("select concat_ws(' ', id, plan, valid_from) from dimensions." + dimension
                        + " order by id, valid_from")
                .query(String.class)
                .list();
    }
}
