package dev.hindsight.query.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OriginsTest {

    private final List<Long> loads = new ArrayList<>();

    @Test
    void ofOneDaysLoadsTheOneThatMadeTheChangeOpensTheVersion() {
        TestDimension d = TestDimension.declare("id:integer, city, email:text:1", "'grain': 'day'");
        load(d, "effectiveAt=2024-01-01", "id,city,email", "1,Oslo,a");
        load(d, "effectiveAt=2024-02-01", "id,city,email", "1,Bern,a");
        load(d, "effectiveAt=2024-02-01", "id,city,email", "1,Bern,b");
        load(d, "effectiveAt=2024-02-01", "id,city,email", "1,Bern,b");
        load(d, "effectiveAt=2024-03-01", "id,city,email", "1,Graz,c");
        load(d, "effectiveAt=2024-03-01", "id,city,email", "1,Rome,c");
        load(d, "effectiveAt=2024-04-01", "id,city,email", "1,Lyon,c");
        load(d, "effectiveAt=2024-04-01", "id,city,email", "1,Rome,c");

        assertThat(origins(d))
                .containsExactly(
                        "2024-01-01 main new by 1 {city:Oslo,email:a} opens 1",
                        "2024-02-01 main updated by 2 {city:Bern} opens 2",
                        "2024-02-01 main updated by 3 {email:b}",
                        "2024-03-01 main updated by 5 {email:c}",
                        "2024-03-01 main updated by 6 {city:Rome} opens 3");
    }

    @Test
    void aGapACorrectionsEndAndARowsOwnTimeHaveTheirLoads() {
        TestDimension d = TestDimension.declare("id:integer, city", "'grain': 'day', 'firstVersionFrom': '1900-01-01'");
        load(d, "mode=full&effectiveAt=2024-01-01", "id,city", "1,Oslo", "2,Rome");
        load(d, "mode=full&effectiveAt=2024-02-01", "id,city", "2,Rome");
        load(d, "mode=full&effectiveAt=2024-03-01", "id,city,_effective_at", "1,Bern,2024-02-20", "2,Rome,");
        load(d, "mode=correction&effectiveAt=2024-03-05", "id,city,_valid_to", "1,Graz,2024-03-09");

        assertThat(origins(d))
                .containsExactly(
                        "2024-01-01 main new by 1 {city:Oslo} opens 1",
                        "2024-02-01 main deleted by 2 {} deletes 1",
                        "2024-02-20 main new by 3 {city:Bern} opens 2",
                        "2024-03-05 main corrected by 4 {city:Graz} opens 3",
                        "2024-03-09 main correction-ended by 4 {city:Bern} opens 4");
        d.api().get("/members/3/origins").expect(404);
    }

    @Test
    void aCorrectionThatMakesAGapIsNamedAtBothEnds() {
        TestDimension d = TestDimension.cities();
        load(d, "effectiveAt=2024-01-01", "id,city", "1,Oslo");
        load(d, "mode=correction&effectiveAt=2024-02-01", "id,city,_deleted,_valid_to", "1,,true,2024-02-10");

        assertThat(origins(d))
                .filteredOn(origin -> origin.matches(".*(opens|deletes).*"))
                .map(origin -> origin.replaceAll(" \\{.*}", ""))
                .containsExactly(
                        "2024-01-01 main new by 1 opens 1",
                        "2024-02-01 main deleted by 2 deletes 1",
                        "2024-02-10 main new by 2 opens 2");
    }

    @Test
    void aFeedThatIsOutrankedOpensNothingUntilTheOtherEnds() {
        TestDimension d = TestDimension.declare(
                "id:integer, city",
                "'grain': 'day', 'feeds': [{'name': 'old', 'until': '2024-04-01'}, {'name': 'crm'}]");
        load(d, "feed=crm&effectiveAt=2024-02-01", "id,city", "1,Bern");
        load(d, "feed=old&effectiveAt=2024-01-01", "id,city", "1,Oslo");
        load(d, "feed=old&effectiveAt=2024-02-01", "id,city", "1,Rome");

        assertThat(origins(d))
                .containsExactly(
                        "2024-01-01 old new by 2 {city:Oslo} opens 1",
                        "2024-02-01 old updated by 3 {city:Rome} opens 2",
                        "2024-02-01 crm new by 1 {city:Bern}",
                        "2024-04-01 old feed-ended by 0 {} opens 3");
        JsonNode first = d.api().param("limit", 3).get("/members/1/origins").ok();
        assertThat(d.api()
                        .param("cursor", first.get("next").stringValue())
                        .get("/members/1/origins")
                        .items())
                .map(origin -> origin.get("from").stringValue())
                .containsExactly("2024-04-01");
    }

    @Test
    void anEarlierRevisionAnswersAsItDidThen() {
        TestDimension d = TestDimension.declare("id:integer, city", "'grain': 'day'");
        Map<Long, List<JsonNode>> answered = new TreeMap<>();
        Runnable ask = () -> answered.put(d.api().get("").ok().get("revision").asLong(), d.items("/members/1/origins"));
        List.<Runnable>of(
                        () -> d.full("2024-01-01", "id,city", "1,Oslo", "2,Rome"),
                        () -> d.full("2024-04-01", "id,city", "1,Oslo", "2,Rome"),
                        () -> load(d, "mode=full&effectiveAt=2024-02-01", "id,city", "1,Bern", "2,Rome"),
                        () -> d.full("2024-03-01", "id,city", "2,Rome"),
                        () -> d.api().post("/loads/" + loads.get(0) + "/revert").ok(),
                        () -> d.load("2024-02-15", "id,city", "1,Graz"),
                        () -> load(d, "mode=reload&effectiveAt=2024-05-01", "id,city", "1,Lyon", "2,Rome"))
                .forEach(step -> {
                    step.run();
                    ask.run();
                });

        d.redefine("?allowLoss=true", "id:integer, city:text:1, tier", "'description': 'Another'")
                .ok();

        assertThat(answered)
                .hasSize(7)
                .allSatisfy((revision, then) -> assertThat(d.items("/members/1/origins?revision=" + revision))
                        .isEqualTo(then));
        d.redefine("?allowLoss=true", "id:integer, tier", "").ok();
        d.api().get("/members/1/origins?revision=3").refused(ErrorCode.NOT_FOUND, "dropped");
    }

    @Test
    void aLateFullLoadLeavesTheOriginsOfEarlierRevisions() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo");
        d.full("2024-03-01", "id,city", "1,Bern");
        JsonNode last = d.full("2024-04-01", "id,city", "1,Bern");
        List<JsonNode> then = d.items("/members/1/origins");

        d.full("2024-02-01", "id,city", "1,Bern");

        assertThat(d.items("/members/1/origins?revision=" + last.get("revision")))
                .isEqualTo(then);
    }

    @Test
    void ofTwoFeedsThatAgreeTheOneWhoseValueIsShownOpensTheVersion() {
        TestDimension d = TestDimension.declare("id:integer, city", "'feeds': [{'name': 'crm'}, {'name': 'erp'}]");
        for (String said : List.of("2024-01-01 Oslo", "2024-02-01 Bern")) {
            for (String feed : List.of("erp", "crm")) {
                load(d, "feed=" + feed + "&effectiveAt=" + said.substring(0, 10), "id,city", "1," + said.substring(11));
            }
        }

        assertThat(origins(d))
                .filteredOn(origin -> origin.contains("opens"))
                .containsExactly(
                        "2024-01-01 crm new by 2 {city:Oslo} opens 1",
                        "2024-02-01 crm updated by 4 {city:Bern} opens 2");
    }

    private void load(TestDimension d, String query, String... lines) {
        loads.add(d.post(query, lines).expect(201).json().get("id").asLong());
    }

    /** Loads are numbered from 1 as this test sent them, and 0 is none. */
    private List<String> origins(TestDimension d) {
        return d.items("/members/1/origins").stream()
                .map(origin -> "%s %s %s by %d %s%s%s"
                        .formatted(
                                origin.get("from").stringValue(),
                                origin.get("feed").stringValue(),
                                origin.get("change").stringValue(),
                                loads.indexOf(origin.get("loadId").asLong(-1)) + 1,
                                origin.get("attributes").toString().replace("\"", ""),
                                origin.get("opens").isNull() ? "" : " opens " + origin.get("opens"),
                                origin.get("deletes").isNull() ? "" : " deletes " + origin.get("deletes")))
                .toList();
    }
}
