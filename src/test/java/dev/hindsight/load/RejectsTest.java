package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RejectsTest {

    private static final String COLUMNS = "id:integer, name, size:integer";
    private static final String NIGHT = "mode=full&effectiveAt=2024-01-02&maxRejects=9";

    private final TestDimension d = TestDimension.declare(COLUMNS, "");

    @BeforeEach
    void loadTheDayBefore() {
        d.full("2024-01-01", "id,name,size", "1,Ada,10", "2,Bo,20", "3,Chen,30");
    }

    @Test
    void rejectsAreDownloadedMendedAndSentAgain() {
        JsonNode report = d.post(NIGHT, "ID,Name,Size", "1,Ada,11", "2,Bo,many", "3,Chen,31", "3,Chen,32")
                .expect(201)
                .json();
        String csv = d.api().accept("text/csv").get(rejectsOf(report)).text();

        assertThat(csv.lines().map(line -> line.replaceAll("^(([^,]*,){3}\"?\\w+).*", "$1")))
                .containsExactly("ID,Name,Size,_reject_reason", "2,Bo,many,\"size", "3,Chen,31,\"id", "3,Chen,32,\"id");
        d.load("2024-01-02", csv.replace("many", "21").lines().limit(3).toArray(String[]::new));
        assertThat(d.table("/members"))
                .map(row -> row.substring(0, row.indexOf(" 2024")))
                .containsExactly("1 Ada 11", "2 Bo 21", "3 Chen 31");
    }

    @Test
    void aStrayQuoteDeletesNoneOfTheMembersWhoseLinesItSwallows() {
        JsonNode report = d.post(NIGHT, "id,name,size", "1,Ada,10", "2,Bo,\"20", "3,Chen,30\"")
                .expect(201)
                .json();

        assertThat(report.get("deletesHeld").booleanValue()).isTrue();
        assertThat(d.table("/members")).hasSize(3);
    }

    @Test
    void aDateThatContradictsTheOthersIsSetAsideOnlyIfItCannotHaveTurnedAny() {
        TestDimension days = TestDimension.declare("id:integer, day:date", "");
        String[] turning = {"id,day", "1,03/24/2023", "2,25/03/2023", "3,02/04/2023"};

        days.post(NIGHT, turning).refused(ErrorCode.INVALID_VALUE, "dateOrder", "Other rows may be misread");
        days.post(NIGHT + "&dryRun=true", "id,day", "1,03/24/2023", "2,25/03/2023")
                .ok();
        days.post(NIGHT + "&dateOrder=dmy", turning).expect(201);

        assertThat(days.history())
                .containsExactly("2 2023-03-25 2024-01-02 9999-12-31", "3 2023-04-02 2024-01-02 9999-12-31");
    }

    @Test
    void anErasureReachesAFieldThatBecameAColumnAfterItsRowWasRejected() {
        JsonNode report = d.post("unknown=ignore&maxRejects=1", "id,E-mail,size", "1,ada@example.com,many")
                .expect(201)
                .json();
        d.redefine("", COLUMNS + ", email", "").ok();
        assertThat(d.api().get(rejectsOf(report)).text()).contains("ada@example.com");

        d.api().post("/members/1/erase?columns=email").ok();

        assertThat(d.api().get(rejectsOf(report)).text()).contains("many").doesNotContain("ada@example.com");
    }

    @Test
    void aDryRunShowsThemAndStoresNone() {
        JsonNode report = d.post(NIGHT + "&dryRun=true", "id,name,size", "1,Ada,11", "2,Bo,20,extra", "3,Chen,30")
                .ok();

        assertThat(report.get("rejected").intValue()).isOne();
        assertThat(report.at("/rejects/0/fields"))
                .isEqualTo(Api.json("{\"id\": \"2\", \"name\": \"Bo\", \"size\": \"20\", \"#4\": \"extra\"}"));
        assertThat(stored()).isEmpty();
    }

    @Test
    void anOverlapTakesAllOfItsMembersRowsAndNobodyElses() {
        JsonNode report = d.post(
                        "mode=import&maxRejects=3",
                        "id,size,valid_from,valid_to",
                        "7,1,2020-01-01,2020-02-01",
                        "7,2,2020-02-01,2020-09-01",
                        "7,3,2020-06-01,",
                        "8,1,2020-01-01,")
                .expect(201)
                .json();

        assertThat(d.items(rejectsOf(report)))
                .map(reject -> reject.get("row").intValue())
                .containsExactly(1, 2, 3);
        assertThat(d.history()).noneMatch(row -> row.startsWith("7")).anyMatch(row -> row.startsWith("8"));
    }

    @Test
    void erasureReachesThemAndRowsThatCouldBeAnybodys() {
        d.post(NIGHT, "id,name,size", "1,Ada,x", "2,Bo,x", "two,Bo,20").expect(201);

        d.api().post("/members/2/erase");
        d.post(NIGHT, "id,name,size", "1,Ada,10", "2,Bo,x", "Bo,2,20").expect(201);

        assertThat(stored()).contains("Ada").doesNotContain("Bo");
    }

    @Test
    void aFailedLoadQuotesNothingThatCouldBeAnErasedMembers() {
        d.api().post("/members/2/erase");

        d.post("", "2,Bo,20", "3,Chen,30").refused(ErrorCode.MISSING_COLUMN, "Bo");
        d.post("", "id,name,size", "Bo,2,20").refused(ErrorCode.INVALID_VALUE);
        d.post("", "id,name,size", "1,Ada,plenty").refused(ErrorCode.INVALID_VALUE);

        assertThat(d.api().get("/loads").text())
                .contains("missing-column", "plenty")
                .doesNotContain("Bo");
    }

    @Test
    void droppingAColumnReachesThemAndFailedLoads() {
        d.post("", "id,name,size", "1,Ada,secret").refused(ErrorCode.INVALID_VALUE);
        d.post(NIGHT, "id,name,size", "1,Ada,secret", "2,Bo,oh,secret", "3,Chen,30")
                .expect(201);
        d.redefine("", "id:integer, name, size>bulk:integer", "").ok();

        d.redefine("?allowLoss=true", "id:integer, name", "").ok();

        assertThat(stored() + d.api().get("/loads").text()).contains("Ada").doesNotContain("secret");
    }

    @Test
    void theyAreCountedInTheMetrics() {
        d.post(NIGHT, "id,name,size", "1,Ada,x", "2,Bo,y", "3,Chen,30").expect(201);

        assertThat(TestService.shared().api().get("/actuator/prometheus").text().lines())
                .anyMatch(line -> line.matches("hindsight_load_rejected_rows_total.*" + d.name() + ".* 2\\.0"));
    }

    private static String rejectsOf(JsonNode report) {
        return "/loads/" + report.get("id") + "/rejects";
    }

    private String stored() {
        return String.join(
                "",
                d.query(
                        "select content from hindsight.rejected_row join hindsight.dimension on id = dimension_id where name = '$name'"));
    }
}
