package dev.hindsight.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class QueryTest {

    private static final TestDimension THINGS = things();

    private static TestDimension things() {
        TestDimension d = TestDimension.declare(
                "id:integer, name, price:decimal, seen:timestamp, tags:json", "'timeZone': 'Europe/Oslo'");
        d.api().post("/loads?effectiveAt=2024-01-01", """
                [{"id": 1, "name": "a,b", "price": 9.5, "seen": "2024-01-01T23:30:00Z", "tags": {"a": 1, "b": 2}},
                 {"id": 2, "name": "50%", "price": 10, "seen": "2024-01-01T12:00:00Z"},
                 {"id": 3, "name": ""},
                 {"id": 4, "name": "=SUM(A1)", "price": -1},
                 {"id": 10}]
                """).expect(201);
        return d;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        price.gt.9.6                  | 2
        price.eq.10.00                | 2
        price.neq.10                  | 1 3 4 10
        name.eq.                      | 3
        name.is.null                  | 10
        name.in.("a,b", 50%)          | 1 2
        name.in.()                    |
        name.like.*%                  | 2
        name.like._*                  |
        name.lt.a                     | 2 3 4
        seen.eq.2024-01-02            | 1
        seen.lte.2024-01-01           | 2
        seen.gt.2024-01-01T13:00+01:00 | 1
        tags.eq.{"b": 2.0, "a": 1}    | 1
        valid_to.eq.9999-12-31        | 1 2 3 4 10
        is_current.eq.false           |
        surrogate_key.in.(1,5)        | 1 10
        """)
    void filtersCompareByType(String filter, String ids) {
        assertThat(THINGS.items("/versions?filter=" + Api.encode(filter)).stream()
                        .map(row -> row.at("/key/id").toString())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(Objects.requireNonNullElse(ids, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        /versions?filter=price                   | column.operator.value
        /versions?filter=price.near.1            | operators
        /versions?filter=price.eq.cheap          | price
        /versions?filter=price.like.1*           | for text
        /versions?filter=price.in.1              | brackets
        /versions?limit=0                        | limit
        /versions?cursor=abc                     | cursor
        /versions?revision=99                    | latest is 2
        /versions?revision=1&knownAt=2024-01-01  | not both
        /members?asOf=yesterday                  | asOf
        /members/one                             | id
        /diff?from=2024-02-01&to=2024-01-01      | after
        /diff?from=2024-01-01&columns=nope       | nope
        /changes?sinceRevision=3                 | sinceRevision
        """)
    void aBadParameterIsNamed(String path, String word) {
        THINGS.api().get(path).refused(ErrorCode.INVALID_PARAMETER, word);
    }

    @Test
    void theEndsOfTimeAreFoundByTheirDatesInAnyZone() {
        TestDimension d = TestDimension.declare("id, city:text:1", "'grain': 'second', 'timeZone': 'America/New_York'");
        d.load("2024-01-01", "id", "a");

        assertThat(d.items("/versions?filter=valid_to.eq.9999-12-31&filter=valid_from.eq.1900-01-01"))
                .hasSize(1);
        assertThat(d.items("/versions?filter=valid_to.lt.9999-12-31")).isEmpty();
    }

    @Test
    void aDiffAndAChangeFeedLongerThanOneFetchAreWhole() {
        TestDimension d = TestDimension.cities();
        d.api()
                .post(
                        "/loads?effectiveAt=2024-01-01",
                        IntStream.range(1, 300)
                                .mapToObj(id -> Map.of("id", id, "city", "Oslo"))
                                .toList())
                .expect(201);
        d.api()
                .post(
                        "/loads?effectiveAt=2024-01-02",
                        IntStream.range(0, 300)
                                .mapToObj(id -> Map.of("id", id, "city", "Bern"))
                                .toList())
                .expect(201);
        Api lines = d.api().accept("application/x-ndjson");

        assertThat(lines.get("/diff?from=2024-01-02")
                        .text()
                        .lines()
                        .map(Api::json)
                        .map(row -> row.at("/key/id") + row.get("change").stringValue()))
                .containsExactlyElementsOf(IntStream.range(0, 300)
                        .mapToObj(id -> id + (id == 0 ? "new" : "updated"))
                        .toList());
        assertThat(lines.get("/changes?sinceRevision=2")
                        .text()
                        .lines()
                        .map(Api::json)
                        .map(row -> row.get("surrogateKey").intValue()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(1, 600).boxed().toList());
    }

    @Test
    void csvIsFlatAndSafeInASpreadsheet() {
        List<String> lines =
                THINGS.api().accept("text/csv").get("/members").text().lines().toList();

        assertThat(lines.get(0))
                .isEqualTo(
                        "id,name,price,seen,tags,surrogate_key,version_number,valid_from,valid_to,is_current,is_deleted,deleted_at,is_inferred,row_added_at,row_updated_at");
        assertThat(lines.get(1))
                .startsWith(
                        "1,\"a,b\",9.5,2024-01-01T23:30:00Z,\"{\"\"a\"\":1,\"\"b\"\":2}\",1,1,2024-01-01,9999-12-31,true,false,,false,20");
        assertThat(lines.get(3)).startsWith("3,\"\",,");
        assertThat(lines.get(4)).startsWith("4,'=SUM(A1),-1,");
        assertThat(THINGS.api()
                        .accept("text/csv")
                        .get("/members?escapeFormulas=false")
                        .text())
                .contains("\n4,=SUM(A1),-1,");
    }

    @Test
    void csvCanBeNarrowedToSomeColumns() {
        assertThat(THINGS.api()
                        .accept("text/csv")
                        .get("/members?select=valid_from,id&filter=id.gt.3")
                        .text()
                        .lines())
                .containsExactly("valid_from,id", "2024-01-01,4", "2024-01-01,10");
        THINGS.api().accept("text/csv").get("/members?select=nope").refused(ErrorCode.INVALID_PARAMETER, "nope");
    }

    @Test
    void anExportHasEveryRowOfItsRevision() {
        TestDimension d = TestDimension.cities();
        for (String city : List.of("Oslo", "Bern")) {
            d.api()
                    .post(
                            "/loads",
                            IntStream.range(0, 6000)
                                    .mapToObj(id -> Map.of("id", id, "city", city))
                                    .toList())
                    .expect(201);
        }

        assertThat(d.api()
                        .accept("application/x-ndjson")
                        .get("/versions?revision=2")
                        .text()
                        .lines()
                        .map(Api::json)
                        .map(row ->
                                row.at("/key/id") + row.at("/attributes/city").stringValue()))
                .containsExactlyElementsOf(
                        IntStream.range(0, 6000).mapToObj(id -> id + "Oslo").toList());
    }

    @Test
    void aCursorBelongsToItsList() {
        String cursor = THINGS.api().get("/members?limit=1").ok().get("next").stringValue();

        THINGS.api().get("/retired-keys?cursor=" + cursor).refused(ErrorCode.INVALID_PARAMETER, "cursor");
    }

    @Test
    void knownAtReadsTheRevisionOfThatTime() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Brn");
        Instant between = Instant.now();
        d.load("2024-01-01", "id,city", "1,Bern");

        assertThat(d.table("/members?knownAt=" + between)).containsExactly("1 Brn 2024-01-01 9999-12-31");
        assertThat(d.table("/members?knownAt=2020-01-01")).isEmpty();
    }

    @Test
    void observationsTellWhatEachLoadSaidAndWhetherItCounts() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "2,Rome");
        d.full("2024-01-02", "id,city", "1,Oslo");
        d.revert(d.load("2024-01-03", "id,city", "1,Wrong"));
        d.full("2024-01-04", "id,city", "1,Oslo");
        d.full("2024-01-05", "id,city", "2,Rome");
        d.full("2024-01-06", "id,city", "2,Rome");

        assertThat(d.items("/members/1/observations"))
                .map(said -> "%.10s %s %s %s %s"
                        .formatted(
                                said.get("effectiveAt").stringValue(),
                                said.get("mode").stringValue(),
                                said.get("active"),
                                said.get("deleted"),
                                said.get("attributes")))
                .containsExactly(
                        "2024-01-02 full true false {\"city\":\"Oslo\"}",
                        "2024-01-03 incremental false false {\"city\":\"Wrong\"}",
                        "2024-01-04 full true false {\"city\":\"Oslo\"}",
                        "2024-01-05 full true true {}");
        d.api().get("/members/9/observations").refused(ErrorCode.NOT_FOUND);
    }

    @Slow
    @Test
    void readersNeverSeeHalfALoad() {
        TestDimension d = TestDimension.cities();
        IntConsumer load = round -> d.api()
                .post(
                        "/loads?mode=" + (round % 2 == 0 ? "reload" : "full"),
                        IntStream.range(0, 200)
                                .mapToObj(id -> Map.of("id", id, "city", "city " + round))
                                .toList())
                .expect(201);
        load.accept(0);
        CompletableFuture<Void> loading =
                CompletableFuture.runAsync(() -> IntStream.range(1, 25).forEach(load));

        do {
            JsonNode page = d.api().get("/members?limit=1000").ok();
            assertThat(page.get("items").values())
                    .map(row -> row.at("/attributes/city").stringValue())
                    .hasSize(200)
                    .containsOnly("city " + (page.get("revision").longValue() - 2));
        } while (!loading.isDone());
        loading.join();
    }
}
