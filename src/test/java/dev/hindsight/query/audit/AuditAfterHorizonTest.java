package dev.hindsight.query.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AuditAfterHorizonTest {

    /** Each item's time, whether it has a load, and its values, and then further fields. */
    private static List<String> list(TestDimension d, String path, String time, String... more) {
        return d.items(path).stream()
                .map(item -> item.get(time).asString().substring(0, 10)
                        + (item.get("loadId").isNull() ? " none " : " load ")
                        + item.get("attributes").values().stream()
                                .map(JsonNode::asString)
                                .collect(Collectors.joining(","))
                        + Stream.of(more)
                                .map(field -> " " + item.get(field).toString().replace("\"", ""))
                                .collect(Collectors.joining()))
                .toList();
    }

    private static List<String> origins(TestDimension d, String member, String query) {
        return list(d, "/members/" + member + "/origins" + query, "from", "change", "opens");
    }

    private static List<String> observations(TestDimension d, String member, String query) {
        return list(d, "/members/" + member + "/observations" + query, "effectiveAt", "active");
    }

    @Test
    void allBeforeTheHorizonIsOneStateWithNoLoad() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Hidden", "2,Rome");
        String old = "?revision="
                + d.full("2024-02-01", "id,city", "1,Oslo", "2,Rome").get("revision");
        d.full("2024-04-01", "id,city", "1,Oslo", "2,Rome");
        d.full("2024-05-01", "id,city", "1,Bern", "2,Rome");
        d.forget("2024-02-15");
        d.forget("2024-03-01");

        assertThat(observations(d, "1", ""))
                .containsExactly("2024-03-01 none Oslo true", "2024-04-01 load Oslo true", "2024-05-01 load Bern true");
        assertThat(observations(d, "2", ""))
                .containsExactly("2024-03-01 none Rome true", "2024-04-01 load Rome true", "2024-05-01 load Rome true");
        assertThat(origins(d, "1", "")).containsExactly("2024-02-01 none Oslo new 2", "2024-05-01 load Bern updated 3");
        assertThat(origins(d, "2", "")).containsExactly("2024-01-01 none Rome new 1");
        assertThat(observations(d, "1", old)).containsExactly("2024-03-01 none Oslo true");
        assertThat(origins(d, "1", old)).containsExactly("2024-02-01 none Oslo new 2");
        d.api().get("/members/1/origins?revision=0").refused(ErrorCode.NOT_FOUND);
        d.api().get("/members/1/observations?revision=0").refused(ErrorCode.NOT_FOUND);
    }

    @Test
    void aRowThatStaysForItsSequenceIsNotListed() {
        TestDimension d = TestDimension.cities();
        d.post(
                        "",
                        "id,city,_effective_at,_sequence",
                        "1,Hidden,2024-01-01,1",
                        "1,Oslo,2024-03-01,3",
                        "1,Hidden,2024-02-01,2")
                .expect(201);
        d.forget("2024-03-01");

        assertThat(observations(d, "1", "")).containsExactly("2024-03-01 none Oslo true", "2024-03-01 load Oslo true");
        assertThat(origins(d, "1", "")).containsExactly("2024-03-01 none Oslo new 2");
    }

    @Test
    void aCorrectionThatReachesOverTheHorizonKeepsItsLoad() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        d.post("mode=correction", "id,city,_effective_at,_valid_to", "1,Bern,2024-02-01,2024-04-01")
                .expect(201);
        d.forget("2024-03-01");

        assertThat(observations(d, "1", "")).containsExactly("2024-03-01 none Oslo true", "2024-03-01 load Bern true");
        assertThat(origins(d, "1", ""))
                .containsExactly(
                        "2024-02-01 none  new 2",
                        "2024-02-01 load Bern corrected null",
                        "2024-04-01 load Oslo correction-ended 3");
    }

    @Test
    void eachFeedKeepsItsOwnStateHoweverWide() {
        TestDimension d =
                TestDimension.declare("id:integer, city, note", "'feeds': [{'name': 'main'}, {'name': 'crm'}]");
        String wide = "x".repeat(3000);
        d.load("2024-01-01", "id,city", "1,Oslo" + wide);
        d.post("feed=crm&effectiveAt=2024-02-01", "id,note", "1," + wide).expect(201);
        d.forget("2024-03-01");

        assertThat(observations(d, "1", ""))
                .containsExactly("2024-03-01 none Oslo" + wide + " true", "2024-03-01 none " + wide + " true");
        assertThat(d.api().get("/versions/" + d.keys().get(0) + "/feeds").ok().get("feeds"))
                .isEqualTo(Api.json("{\"city\": \"main\", \"note\": \"crm\"}"));
    }

    @Test
    void aParentsChangesAreListedOnlyFromTheChildsHorizonOn() {
        TestDimension category = TestDimension.declare("id:integer, name", "");
        TestDimension product = TestDimension.childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name", "1,Old");
        product.load("2024-01-01", "id,parent", "1,1");
        category.load("2024-02-01", "id,name", "1,Toys");
        category.load("2024-06-01", "id,name", "1,Games");

        category.forget("2024-03-01");
        assertThat(origins(product, "1", ""))
                .containsExactly(
                        "2024-01-01 load 1 new 1", "2024-02-01 none Toys new 2", "2024-06-01 load Games updated 3");
        product.forget("2024-05-01");
        assertThat(origins(product, "1", ""))
                .containsExactly("2024-02-01 none 1 new 2", "2024-06-01 load Games updated 3");
        category.load("2024-04-01", "id,name", "1,Dolls");
        assertThat(origins(product, "1", ""))
                .containsExactly("2024-05-01 none 1 new 2", "2024-06-01 load Games updated 3");
        assertThat(product.api()
                        .get("/versions/" + product.keys().get(0) + "/feeds")
                        .ok()
                        .get("feeds"))
                .isEqualTo(Api.json("{\"parent\": \"main\"}"));
    }

    @Test
    void originsFromBeforeAReloadAreForgottenWithWhatItReplaced() {
        TestDimension d = TestDimension.cities();
        JsonNode first = d.load("2024-01-01", "id,city", "1,Hidden");
        d.post("mode=reload&effectiveAt=2024-01-01", "id,city", "1,Oslo").expect(201);
        d.forget("2024-03-01");

        assertThat(origins(d, "1", "")).containsExactly("2024-01-01 none Oslo new 1");
        d.api().get("/members/1/origins?revision=" + first.get("revision")).refused(ErrorCode.FORGOTTEN, "reload");
    }
}
