package dev.hindsight.relations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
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
