package dev.hindsight.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForgottenReadsTest {

    /** Member 1 has lost its first version, 2 never changed, and 3 is gone. */
    private static TestDimension forgetful(String settings) {
        TestDimension d = TestDimension.declare("id:integer, city", settings);
        d.full("2024-01-01", "id,city", "1,Hidden", "2,Rome", "3,Hidden");
        d.full("2024-02-01", "id,city", "1,Oslo", "2,Rome");
        d.full("2024-05-01", "id,city", "1,Bern", "2,Rome");
        d.forget("2024-03-01");
        return d;
    }

    @Test
    void everyReadOfAnEarlierTimeIsRefusedAndTheHorizonsOwnDayIsNot() {
        TestDimension d = forgetful("");
        for (String path : List.of(
                "/members?asOf=",
                "/members?format=csv&filter=id.eq.2&asOf=",
                "/members/2?asOf=",
                "/diff?from=",
                "/diff/counts?from=",
                "/versions?knownAt=",
                "/orphans?asOf=")) {
            d.api().get(path + "2024-03-01").expect(200);
            d.api().get(path + "2024-02-29").refused(ErrorCode.FORGOTTEN, "2024-03-01");
        }
        d.api().get("/snapshots/2024-02-01").refused(ErrorCode.FORGOTTEN);
        assertThat(d.items("/snapshots"))
                .extracting(day -> day.get("date").asString())
                .containsExactly("2024-05-01");
    }

    @Test
    void aDiffFromTheHorizonsDayTakesNoChangedMemberForANewOne() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        d.load("2024-03-01", "id,city", "1,Bern");
        d.load("2024-03-02", "id,city", "2,Pune");
        d.forget("2024-03-01");

        assertThat(d.api().get("/diff/counts?from=2024-03-01").ok())
                .isEqualTo(Api.json("{\"new\": 0, \"updated\": 1, \"deleted\": 0}"));
    }

    @Test
    void aRevisionThatWasReplacedByTheHorizonIsRefused() {
        TestDimension d = TestDimension.cities();
        long first = d.load("2024-01-01", "id,city", "1,Oslo").get("revision").longValue();
        d.load("2024-02-01", "id,city", "1,Bern");
        d.execute(
                "update hindsight.revision set made_at = timestamptz '2024-02-02' + number * interval '1 hour' where dimension_id = (select id from hindsight.dimension where name = '$name')");
        d.forget("2024-03-01");

        d.api()
                .get("/versions?revision=" + first)
                .refused(ErrorCode.FORGOTTEN, "oldest that can be read is " + (first + 1));
        assertThat(d.items("/versions?revision=0")).isEmpty();
        assertThat(d.table("/versions?revision=" + (first + 1))).containsExactly("1 Bern 2024-02-01 9999-12-31");
        assertThat(d.query("select city from $view_history_known_at('2024-02-29 23:59Z')"))
                .isEmpty();
        assertThat(d.query("select city from $view_history_known_at('2024-03-01 00:00Z')"))
                .containsExactly("Bern");
    }

    @Test
    void aLookupNamesTheFactThatIsTooOldAndInfersNothing() {
        TestDimension d = forgetful("");
        Api csv = d.api().type("text/csv");

        csv.post("/lookups?asOf=2024-02-29", "id\n1\n").refused(ErrorCode.FORGOTTEN, "asOf");
        csv.post("/lookups?onMissing=infer", "id,_as_of\n9,2024-03-01\n8,2024-02-29\n")
                .refused(ErrorCode.FORGOTTEN, "Row 2");

        assertThat(d.keys()).hasSize(3);
        assertThat(csv.post("/lookups?include=city", "id,_as_of\n1,2024-03-01\n")
                        .text())
                .contains("Oslo");
    }

    @Test
    void orphansAndHierarchiesNeedEveryDimensionToRemember() {
        TestDimension parent = forgetful("");
        TestDimension child = TestDimension.childOf(parent, "name");
        TestDimension tree = TestDimension.declare(
                "id:integer, parent:integer",
                "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]");
        tree.forget("2024-03-01");

        child.api().get("/orphans?asOf=2024-02-29").refused(ErrorCode.FORGOTTEN, parent.name());
        tree.api().get("/hierarchy?asOf=2024-02-29").refused(ErrorCode.FORGOTTEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'timeZone': 'Asia/Tokyo'", "'grain': 'second', 'timeZone': 'Europe/Oslo'"})
    void sqlGivesNoRowsBeforeTheHorizon(String settings) {
        TestDimension d = forgetful(settings);

        for (String time : List.of("'%s'", "date '%s'", "timestamptz '%s 12:00Z'")) {
            assertThat(d.query("select city from $view_as_of(" + time.formatted("2024-02-29") + ")"))
                    .isEmpty();
            assertThat(d.query("select * from $view_keys_as_of(" + time.formatted("2024-02-29") + ")"))
                    .isEmpty();
            assertThat(d.query("select city from $view_as_of(" + time.formatted("2024-03-01") + ") order by id"))
                    .containsExactly("Oslo", "Rome");
        }
        assertThat(d.query("select distinct snapshot_date from $view_snapshots"))
                .containsExactly("2024-05-01");
    }

    @Test
    void theViewsResolveKeysOfAMemberWhoseFirstVersionIsGone() {
        TestDimension d = forgetful("");

        assertThat(d.query("select version_number, city from $view_history where id = 1 order by 1"))
                .containsExactly("2 Oslo", "3 Bern");
        assertThat(d.query("select city from $view_keys order by issued_key"))
                .containsExactly("null", "Oslo", "Rome", "null", "Oslo", "Bern");
        assertThat(d.query("select city from $view_latest order by issued_key"))
                .containsExactly("null", "Bern", "Rome", "null", "Bern", "Bern");
    }
}
