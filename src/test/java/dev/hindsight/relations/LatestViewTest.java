package dev.hindsight.relations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.store.Sharding;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The view {@code <name>_latest}. */
class LatestViewTest {

    private final TestDimension cities = TestDimension.cities();

    @Test
    void everyKeyLeadsToItsSurvivorsLastVersionThatHasStartedOrElseItsFirst() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Lima", "4,Kyiv");
        cities.load("2024-02-01", "id,city,_deleted", "1,Bern,", "2,Pisa,", "3,,true");
        cities.post("allowFuture=true&effectiveAt=2999-01-01", "id,city", "1,Mars", "3,Moon", "5,Vega")
                .expect(201);
        cities.post("allowFuture=true&effectiveAt=2999-02-01", "id,city", "5,Rigel")
                .expect(201);
        assertThat(latest())
                .isEqualTo("-1 null, 1 Bern, 2 Pisa, 3 Lima, 4 Kyiv, 5 Bern, 6 Pisa, 7 Bern, 8 Lima, 9 Vega, 10 Vega");

        JsonNode merges = cities.merge("2024-03-01", "id,_into_id", "2,4", "4,3", "1,8", "5,1");
        assertThat(latest())
                .isEqualTo("-1 null, 1 Bern, 2 Lima, 3 Lima, 4 Lima, 5 Bern, 6 Lima, 7 Bern, 8 Lima, 9 Bern, 10 Bern");

        cities.revert(merges);
        cities.merge("2024-03-01", "id,_into_id", "1,2", "3,5");
        cities.merge("2024-04-01", "id,_into_id", "2,1");
        assertThat(latest())
                .isEqualTo("-1 null, 1 Bern, 2 Bern, 3 Vega, 4 Kyiv, 5 Bern, 6 Bern, 7 Bern, 8 Vega, 9 Vega, 10 Vega");
    }

    @Test
    void aRetiredKeyLeadsThroughItsMemberAndAnErasedOneNowhere() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.revert(cities.load("2024-01-02", "id,city", "1,Wrong", "3,Never", "4,Never"));
        cities.load("2024-01-05", "id,city", "1,Bern");
        cities.api().post("/members/2/erase").expect(200);
        cities.merge("2024-03-01", "id,_into_id", "3,1");

        assertThat(latest()).isEqualTo("-1 null, 1 Bern, 2 null, 3 Bern, 4 Bern, 5 null, 6 Bern");
        assertThat(
                        cities.query(
                                "select issued_key from $view_latest unknown where (surrogate_key, valid_to, is_current, is_deleted, is_inferred) is null order by 1"))
                .containsExactly("-1", "2", "5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "'validTo': 'inclusive', 'endOfTime': null, 'timeZone': 'Asia/Tokyo'",
                "'grain': 'second', 'scdType': 4"
            })
    void aMemberThatCameBackOrWasOverwrittenShowsWhatItIsNow(String settings) {
        TestDimension d = TestDimension.declare("id:integer, city, phone:text:1", settings);
        d.full("2024-01-01", "id,city,phone", "1,Oslo,555", "2,Rome,111");
        d.full("2024-02-01", "id,city,phone", "2,Rome,111");
        d.full("2024-03-01", "id,city,phone", "1,Bern,555");
        d.full("2024-04-01", "id,city,phone", "1,Bern,777");
        d.merge("2024-05-01", "id,_into_id", "2,1");

        assertThat(
                        d.query(
                                "select issued_key, surrogate_key, city, phone, is_current from $view_latest where issued_key > 0 order by 1"))
                .containsExactly("1 3 Bern 777 true", "2 3 Bern 777 true", "3 3 Bern 777 true");
    }

    @Test
    void itFollowsTheClockWithNoLoad() {
        TestDimension d = TestDimension.declare("id:integer, city", "'grain': 'microsecond'");
        d.load("2024-01-01", "id,city", "1,Oslo");
        d.load(Instant.now().plusSeconds(1).toString(), "id,city", "1,Bern");

        await().until(() ->
                d.query("select city from $view_latest where issued_key = 1").equals(List.of("Bern")));
    }

    @Test
    void oneKeyAndAFewFactsGoByIndex() {
        assumeFalse(TestService.shared().bean(Sharding.class).isSharded(), "Citus gathers the keys on its coordinator");
        cities.api()
                .post(
                        "/loads",
                        IntStream.range(0, 10_000)
                                .mapToObj(id -> Map.of("id", id))
                                .toList())
                .expect(201);

        for (String rest :
                List.of("where issued_key = 7", "join (values (7), (8)) fact (issued_key) using (issued_key)")) {
            assertThat(cities.query("explain select city from $view_latest " + rest))
                    .filteredOn(line -> line.matches(".* on d\\d+_version.*"))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("Index"));
        }
    }

    @Test
    void grantsAndAUsersViewOnItSurviveRedefinitions() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.merge("2024-03-01", "id,_into_id", "2,1");
        cities.execute("grant select on $view_latest to pg_monitor");
        cities.execute("create view public.$name_report as select city from $view_latest where issued_key = 2");

        cities.redefine("", "id:integer, tier, city>town", "").expect(200);
        assertThat(cities.query("select * from public.$name_report")).containsExactly("Oslo");
        cities.redefine("?allowLoss=true", "id:integer, town", "")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, cities.name() + "_report");

        cities.execute("drop view public.$name_report");
        cities.redefine("?allowLoss=true", "id:integer, town", "").expect(200);
        assertThat(
                        cities.query(
                                "select town, has_table_privilege('pg_monitor', '$view_latest', 'select') from $view_latest where issued_key = 2"))
                .containsExactly("Oslo true");
    }

    @Test
    void aNameMayEndInItsSuffixUnlessTwoDimensionsWouldCollide() {
        Api dimensions = TestService.shared().api().under("/api/v1/dimensions/");
        Map<String, Object> definition = TestDimension.definition("id", "");
        String other = cities.name() + "_x";
        dimensions.put(other + "_latest", definition).expect(201);

        for (String query : List.of("", "?dryRun=true")) {
            dimensions
                    .put(cities.name() + "_latest" + query, definition)
                    .refused(ErrorCode.INVALID_DEFINITION, "beside the dimension " + cities.name() + ",");
            dimensions
                    .put(other + query, definition)
                    .refused(ErrorCode.INVALID_DEFINITION, "relation dimensions." + other + "_latest.");
        }
    }

    /** Each key with its city, which the API must give too. */
    private String latest() {
        List<String> rows = cities.query("select issued_key, city from $view_latest order by 1");
        assertThat(rows)
                .isEqualTo(cities.query("select issued_key from $view_keys order by 1").stream()
                        .map(key -> key + " "
                                + cities.api()
                                        .get("/versions/" + key + "/latest")
                                        .json()
                                        .at("/attributes/city")
                                        .asString("null"))
                        .toList());
        return String.join(", ", rows);
    }
}
