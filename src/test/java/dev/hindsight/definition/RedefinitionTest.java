package dev.hindsight.definition;

import static dev.hindsight.testing.Concurrently.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RedefinitionTest {

    @Test
    void aFullLoadSaysNothingOfALaterColumnThoughItsRowFollowedADelete() {
        TestDimension cities = TestDimension.cities();
        cities.post("mode=full&duplicates=last&effectiveAt=2020-02-01", "id,city,_deleted", "1,,true", "1,Oslo,")
                .expect(201);
        cities.redefine("", "id:integer, city, size", "").ok();

        cities.load("2020-01-01", "id,city,size", "1,Oslo,big");

        assertThat(cities.history()).containsExactly("1 Oslo big 2020-01-01 9999-12-31");
    }

    @Test
    void otherValuesForARetiredKeyAreALossToo() {
        TestDimension merged = TestDimension.declare("id:integer, city", "'feeds': [{'name': 'crm'}, {'name': 'erp'}]");
        merged.post("feed=erp&effectiveAt=2024-02-01", "id,city", "1,Bern").expect(201);
        merged.post("feed=crm&effectiveAt=2024-01-01", "id,city", "1,Oslo").expect(201);
        assertThat(merged.keys()).containsExactly(2L);

        merged.redefine("", "id:integer, city", "'feeds': [{'name': 'erp'}, {'name': 'crm'}]")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "give 1 surrogate keys other values");
    }

    @Test
    void aDryRunShowsTheCountsAndChangesNothing() {
        TestDimension d = TestDimension.declare("id:integer, city, tier:text:1", "");
        d.load("2024-01-01", "id,city,tier", "1,Oslo,a", "2,Rome,a");
        d.load("2024-01-02", "id,city,tier", "1,Oslo,b");
        JsonNode before = d.api().get("").ok();

        JsonNode preview =
                d.redefine("?dryRun=true", "id:integer, city, tier:text:6", "").ok();

        assertThat(preview.get("versions")).isEqualTo(Api.json("{\"added\": 1, \"changed\": 2, \"removed\": 0}"));
        assertThat(d.api().get("").ok()).isEqualTo(before);
        assertThat(d.redefine("?allowLoss=true", "id:integer, city, tier:text:6", "")
                        .ok()
                        .get("versions"))
                .isEqualTo(preview.get("versions"));
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo a 2024-01-01 2024-01-02",
                        "1 Oslo b 2024-01-02 9999-12-31",
                        "2 Rome a 2024-01-01 9999-12-31");
    }

    @Test
    void wideningOpensNoVersionAndReachesOldRevisions() {
        TestDimension d = TestDimension.declare(
                "id, n:integer, x:decimal, ok:boolean, day:date, at:timestamp, fine:timestamp, tags:json",
                "'timeZone': 'Europe/Oslo'");
        String header = "id,n,x,ok,day,at,fine,tags";
        long revision = d.full(
                        "2024-01-01",
                        header,
                        "a,700,1200,true,2024-07-01,2024-01-01T10:00:00Z,2024-01-01T10:00:00.120Z,\"{\"\"b\"\":1,\"\"aa\"\":2}\"")
                .get("revision")
                .longValue();
        d.full("2024-01-02", header, "a,700,0.5,true,2024-07-01,2024-01-01T10:00:00Z,2024-01-01T10:00:00.000120Z,[]");

        for (String columns : List.of(
                "id, n:decimal, x:decimal, ok:boolean, day:timestamp, at:timestamp, fine:timestamp, tags:json",
                "id, n, x, ok, day, at, fine, tags")) {
            assertThat(d.redefine("", columns, "'timeZone': 'Europe/Oslo'").ok().get("versions"))
                    .isEqualTo(Api.json("{\"added\": 0, \"changed\": 0, \"removed\": 0}"));
            assertThat(d.isConsistent()).isTrue();
        }

        assertThat(d.table("/versions?revision=" + revision))
                .containsExactly(
                        "a 700 1200 true 2024-06-30T22:00:00Z 2024-01-01T10:00:00Z 2024-01-01T10:00:00.120Z {\"aa\":2,\"b\":1} 2024-01-01 9999-12-31");
    }

    @Test
    void twoColumnsCanSwapNamesAndTheRenameCanStayIn() {
        TestDimension d = TestDimension.declare("id, first, last", "");
        d.load("2024-01-01", "id,first,last", "a,1,2");

        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(d.redefine("", "id>code, last>first, first>last", "")
                            .ok()
                            .get("revision")
                            .longValue())
                    .isEqualTo(3);
            assertThat(d.query("select code, first, last from $view")).containsExactly("a 2 1");
        }
    }

    @Test
    void anythingCanChangeBeforeTheFirstLoad() {
        TestDimension d = TestDimension.declare("id:integer, city:json", "");

        d.redefine("", "city:date, id:boolean", "'grain': 'second', 'timeZone': 'Asia/Tokyo'")
                .expect(200);

        d.load("2024-01-01", "id,city", "true,2020-02-02");
        assertThat(d.query("select id, city, valid_from from $view"))
                .containsExactly("true 2020-02-02 2023-12-31T15:00:00Z");
        d.redefine("", "city:date, id:boolean", "").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "grain", "timeZone");
    }

    @Test
    void aTypeCanNarrowBeforeTheFirstLoad() {
        TestDimension d = TestDimension.declare("id:boolean, x:integer, y:json", "");

        d.redefine("", "id:integer, x:date, y:boolean", "").expect(200);

        d.load("2024-01-01", "id,x,y", "1,2020-02-02,true");
        assertThat(d.history()).containsExactly("1 2020-02-02 true 2024-01-01 9999-12-31");
    }

    @Test
    void theEndsOfTimeWidenToTheTextThatTheyReadAs() {
        TestDimension d = TestDimension.declare("id:integer, at:timestamp", "");
        d.load("2024-01-01", "id,at", "1,9999-12-31T23:59:59-05:00", "2,0001-01-01T00:00:00+01:00");
        List<String> before = d.history();

        d.redefine("", "id:integer, at", "").ok();

        assertThat(d.history()).isEqualTo(before).first().asString().contains("+10000-01-01T04:59:59Z");
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void aKeyThatWouldShowOtherValuesNeedsAllowLoss() {
        TestDimension d = TestDimension.declare("id:integer, city, tier:text:1", "");
        d.load("2024-01-01", "id,city,tier", "1,Oslo,bronze");
        d.load("2024-01-02", "id,city,tier", "1,Bern,gold");

        d.redefine("", "id:integer, city, tier:text:3", "").ok();
        d.redefine("", "id:integer, city, tier", "")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "give 1 surrogate keys other values", "allowLoss");
        d.redefine("?allowLoss=true", "id:integer, city, tier", "").ok();
        d.redefine("", "id:integer, city, tier:text:1", "").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "allowLoss");

        assertThat(d.history())
                .containsExactly("1 Oslo bronze 2024-01-01 2024-01-02", "1 Bern gold 2024-01-02 9999-12-31");
    }

    @Slow
    @Test
    void anotherInstanceLoadsOnAfterAColumnIsWidened() {
        TestDimension d = TestDimension.declare("id:integer, size:integer", "");
        try (TestService other = TestService.start(
                TestService.shared().database(), Map.of("spring.datasource.hikari.maximum-pool-size", "2"))) {
            for (int day = 10; day < 30; day++) {
                d.api(other)
                        .post("/loads?effectiveAt=2024-01-" + day, List.of(Map.of("id", 1, "size", day)))
                        .expect(201);
            }
            d.redefine("", "id:integer, size:decimal", "").expect(200);

            d.api(other)
                    .post("/loads?effectiveAt=2024-02-01", List.of(Map.of("id", 1, "size", 0.5)))
                    .expect(201);

            assertThat(d.api(other).get("/members/1").ok().at("/attributes/size"))
                    .hasToString("0.5");
        }
    }

    @Test
    void aDryRunNamesWhatWouldNeedAllowLoss() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");

        assertThat(d.redefine("?dryRun=true", "id:integer", "")
                        .ok()
                        .get("losses")
                        .toString())
                .contains("destroy the values of city");
        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31");
    }

    @Test
    void aFieldWithAnUnderscoreCanBeIgnoredBesideItsNamesake() {
        TestDimension d = TestDimension.declare("id:integer", "'ignoredColumns': ['_id']");

        d.load("2024-01-01", "_id,id", "65a,1");

        assertThat(d.history()).containsExactly("1 2024-01-01 9999-12-31");
    }

    @Test
    void aDroppedColumnsValuesLeaveTheJournal() {
        TestDimension d = TestDimension.declare("id, secret", "");
        d.revert(d.load("2024-01-01", "id,secret", "a,hush"));
        String search = "select count(*) from $store_journal where position('hush' in statement) > 0";
        assertThat(d.query(search)).containsExactly("1");

        d.redefine("?allowLoss=true", "id", "").expect(200);

        assertThat(d.query(search)).containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        id:json                      |                                      | json
        id, a_b, AB                  |                                      | a_b and AB
        id, city:text:3, previous_city |                                    | previous_city
        id, Is_Current               |                                      | Is_Current
        id, city:text:4              |                                      | whole dimension
        id                           | 'key': ['id', 'id']                  | each once
        id                           | 'key': 'id'                          | a list
        id                           | 'grain': 'hour'                      | day, second, microsecond
        id                           | 'endOfTime': '31.12.9999'            | endOfTime
        id                           | 'maxDeletePercent': 101              | 0 to 100
        id                           | 'deletedValues': ['D']               | deletedColumn
        id                           | 'ignoredColumns': ['ID']             | ignoredColumns
        id                           | 'systemColumns': {'validFrom': 'a'}  | valid_from
        id                           | 'systemColumns': {'valid_to': 'id'}  | generated column
        id                           | 'description': 'a\\u0000b'           | NUL
        """)
    void aBadDefinitionNamesItsFault(String columns, String settings, String word) {
        TestService.shared()
                .api()
                .put(
                        "/api/v1/dimensions/never_made",
                        TestDimension.definition(columns, Objects.requireNonNullElse(settings, "")))
                .refused(ErrorCode.INVALID_DEFINITION, word);
    }

    @Test
    void declaringTwiceAtOnceMakesOneDimension() {
        Api api = TestService.shared()
                .api()
                .under("/api/v1/dimensions/t_" + UUID.randomUUID().toString().substring(0, 8));

        List<Integer> statuses =
                atOnce(4, () -> api.put("", TestDimension.definition("id", "")).status());

        assertThat(statuses).containsExactlyInAnyOrder(201, 200, 200, 200);
    }
}
