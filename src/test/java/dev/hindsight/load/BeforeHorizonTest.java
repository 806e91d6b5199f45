package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class BeforeHorizonTest {

    private static final String TIMED = "id,city,_effective_at";

    private static TestDimension forgetful() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        d.forget("2024-03-01");
        return d;
    }

    private static String stored(TestDimension d) {
        return d.query("""
        select content from hindsight.rejected_row where dimension_id in (select id from hindsight.dimension where name = '$name')
        union all select problem::text from hindsight.load where dimension_id in (select id from hindsight.dimension where name = '$name')
        """).toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"incremental", "full", "reload", "import", "correction", "full&dryRun=true"})
    void aLoadDatedBeforeItIsRefusedWhateverItsRowsSay(String mode) {
        forgetful()
                .post("effectiveAt=2024-02-29&mode=" + mode, TIMED, "1,Bern,2024-04-01")
                .refused(ErrorCode.BEFORE_HORIZON, "effectiveAt", "2024-03-01");
    }

    @ParameterizedTest
    @ValueSource(strings = {"incremental", "reload", "import", "correction", "incremental&dryRun=true"})
    void aRowDatedBeforeItIsRefused(String mode) {
        TestDimension d = forgetful();

        d.post(
                        "mode=" + mode,
                        TIMED + ",_valid_to",
                        "1,Bern,2024-03-01,9999-12-31",
                        "2,Hidden,2024-02-29T23:59:59Z,9999-12-31")
                .refused(ErrorCode.BEFORE_HORIZON, "Row 2", "2024-03-01");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31");
    }

    @Test
    void itsOwnDayAndMergesOfAnyTimeAreTaken() {
        TestDimension d = forgetful();

        d.load("2024-03-01", "id,city", "2,Rome");
        d.merge("2020-01-01", "id,_into_id,_effective_at", "2,1,2019-01-01");

        assertThat(d.items("/merges")).hasSize(1);
    }

    @Test
    void anImportedRowWithNoStartIsRefusedUnlessItHoldsFromTheLoad() {
        TestDimension d = forgetful();

        d.post("mode=import", "id,city,valid_from", "2,Rome,").refused(ErrorCode.BEFORE_HORIZON, "no start");
        d.post("mode=import&maxRejects=1", "id,city,valid_from", "2,Hidden,").expect(201);
        d.post("mode=import&effectiveAt=2024-04-01", "id,city", "2,Rome").expect(201);

        assertThat(stored(d)).doesNotContain("Hidden");
    }

    @Test
    void aReplayedStreamGoesOnOnceOldEventsMayBeSetAside() {
        TestDimension d = forgetful();
        String event =
                "{\"op\": \"c\", \"after\": {\"id\": %d, \"city\": \"%s\"}, \"source\": {\"table\": \"t\", \"ts_ms\": %d}}\n";
        String events = event.formatted(2, "Hidden", 1704067200000L) + event.formatted(3, "Rome", 1711929600000L);
        Api api = d.api().type("application/x-ndjson");

        api.post("/loads?format=debezium", events).refused(ErrorCode.BEFORE_HORIZON);
        api.post("/loads?format=debezium&maxRejects=1000", events).expect(201);

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31", "3 Rome 2024-04-01 9999-12-31");
        assertThat(stored(d)).doesNotContain("Hidden");
    }

    @Test
    void rejectsAndFailuresKeepNoValueFromBeforeIt() {
        TestDimension d = forgetful();
        String[] rows = {
            TIMED, "2,Hidden,2024-01-01", "Hidden,Hidden,2024-01-01", "3,Hidden,never", "x,Shown,2024-04-01"
        };

        d.post("", rows).refused(ErrorCode.INVALID_VALUE);
        JsonNode load = d.post("maxRejects=9", rows).expect(201).json();
        d.forget("2024-03-02");

        assertThat(d.items("/loads/" + load.get("id") + "/rejects")).hasSize(4);
        assertThat(stored(d)).doesNotContain("Hidden").contains("Shown");
    }

    @Test
    void aFailureQuotesNothingOfARowThatMayBeOld() {
        TestDimension d = forgetful();

        d.post("", TIMED, "Hidden,Rome,2024-01-01").refused(ErrorCode.INVALID_VALUE);
        d.post("mode=full", TIMED, "Shown,Rome,2024-01-01").refused(ErrorCode.INVALID_VALUE);

        assertThat(stored(d)).doesNotContain("Hidden").contains("Shown");
    }

    @Test
    void itTakesEachRejectByItsOwnTime() {
        TestDimension d = TestDimension.cities();
        d.post(
                        "maxRejects=9",
                        TIMED,
                        "1,Oslo,2024-05-01",
                        "x,Hidden,2024-01-01",
                        "2,Hidden,never",
                        "y,Later,2024-04-01")
                .expect(201);
        d.post("maxRejects=9", TIMED, "1,Oslo,2024-05-01", "2,Unread,never").expect(201);
        d.post("maxRejects=9&mode=full&effectiveAt=2024-06-01", TIMED, "1,Oslo,2024-05-01", "z,Hinted,2020-01-01")
                .expect(201);

        d.forget("2024-03-01");

        assertThat(stored(d)).doesNotContain("Hidden").contains("Later", "Unread", "Hinted");
    }

    @Test
    void theMendedRejectsOfAFullLoadKeepTheirOldTimesAsHints() {
        TestDimension d = forgetful();
        d.post("maxRejects=1&mode=full&effectiveAt=2024-06-01", TIMED, "1,Oslo,2020-01-01", "z,Rome,2020-01-01")
                .expect(201);

        d.load("2024-06-01", TIMED + ",_reject_reason", "2,Rome,2020-01-01,Not a number");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31", "2 Rome 2024-03-01 9999-12-31");
    }
}
