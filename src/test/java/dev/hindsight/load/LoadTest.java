package dev.hindsight.load;

import static dev.hindsight.testing.Concurrently.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class LoadTest {

    @Test
    void unchangedRowsOfDailyExtractsAreNotStoredAgain() {
        TestDimension d = TestDimension.cities();
        List<Integer> days =
                new ArrayList<>(IntStream.rangeClosed(1, 20).boxed().toList());
        Collections.shuffle(days, new Random(3));

        for (int day : days) {
            Stream<String> rows = IntStream.range(0, 200).mapToObj(id -> id + "," + (id < day ? "Bern" : "Oslo"));
            d.full(
                    LocalDate.of(2024, 1, day).toString(),
                    Stream.concat(Stream.of("id,city"), rows).toArray(String[]::new));
        }

        assertThat(d.query("select count(*) from $view")).containsExactly("219");
        assertThat(d.query("select count(*) from $store_journal")).containsExactly("219");
    }

    @Test
    void aDryRunWritesNoRowAtAll() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo");
        String sizes =
                "select pg_relation_size('$store_journal'), pg_relation_size('$store_version'), pg_relation_size('$store_past')";
        List<String> before = d.query(sizes);
        String[] rows = Stream.concat(
                        Stream.of("id,city"), IntStream.range(1, 2000).mapToObj(id -> id + ",Bern"))
                .toArray(String[]::new);

        JsonNode preview =
                d.post("mode=full&effectiveAt=2024-01-02&dryRun=true", rows).ok();

        assertThat(d.query(sizes)).isEqualTo(before);
        assertThat(preview.get("sample").size()).isEqualTo(100);
        assertThat(preview.at("/sample/0/after").values())
                .map(row -> row.get("surrogateKey") + " " + row.get("validTo").stringValue())
                .containsExactly("1 2024-01-02", "null 9999-12-31");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        effectiveAt=2024-01-02                 | id,city; 1,a; 2,b; 1,c                       | DUPLICATE_KEY  | 3
        effectiveAt=2024-01-02                 | id,city,_valid_to; 1,a,2024-01-03; 1,a,      | DUPLICATE_KEY  | 2
        effectiveAt=2024-01-02                 | id,city; 1,a; ,b                             | INVALID_VALUE  | 2
        effectiveAt=2024-01-02                 | id,city,_valid_to; 1,a,2024-01-01            | INVALID_VALUE  | 1
        effectiveAt=2024-01-02                 | id,_deleted; 1,perhaps                       | INVALID_VALUE  | 1
        effectiveAt=2024-01-02                 | id,_effective_at; 1,; 2,2999-01-01           | FUTURE_TIME    | 2
        effectiveAt=2024-01-02&mode=correction | id,city,_valid_to; 1,a,2024-01-02            | INVALID_VALUE  | 1
        effectiveAt=2024-01-02&mode=correction | id,city,_valid_to; 1,a,9999-12-31; 2,b,      | MISSING_TIME   | 2
        effectiveAt=2024-01-02&mode=full       | id,city,_valid_to; 1,a,2024-01-03            | UNKNOWN_COLUMN | 1
        """)
    void aRefusedLoadNamesItsRowAndIsListedWithItsProblem(String query, String rows, ErrorCode code, long row) {
        TestDimension d = TestDimension.cities();

        JsonNode problem = d.post(query, rows.split("; ", -1)).refused(code);

        assertThat(problem.at("/errors/0/row").longValue()).isEqualTo(row);
        JsonNode listed = d.api().get("/loads").items().get(0);
        assertThat(listed.get("status").stringValue()).isEqualTo("failed");
        assertThat(listed.get("problem")).isEqualTo(problem);
        assertThat(d.api().get("").ok().get("revision").longValue()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "40, 10, 25, 201",
        "39, 10, 25, 409",
        "10, 9, 25, 201",
        "9, 9, 25, 409",
        "100, 10, 0, 409",
        "11, 10, 100, 201",
        "10, 10, 100, 409"
    })
    void massDeleteNeedsAllOrTenAndMoreThanThePercentage(int living, int lacked, int percent, int status) {
        for (String mode : List.of("full", "reload")) {
            TestDimension d = TestDimension.declare("id:integer", "'maxDeletePercent': " + percent);
            d.api().post("/loads?effectiveAt=2024-01-01", ids(living)).expect(201);

            d.api()
                    .post("/loads?effectiveAt=2024-01-02&mode=" + mode, ids(living - lacked))
                    .expect(status);
        }
    }

    @Test
    void aFutureValueIsNeverAllowedToOverwrite() {
        TestDimension d = TestDimension.declare("id:integer, city, tier:text:1", "");

        d.post("effectiveAt=2999-01-01&allowFuture=true", "id", "1").refused(ErrorCode.FUTURE_TIME, "tier");
    }

    @Test
    void underMissingKeepOnlyAColumnThatNoRowHasIsKept() {
        TestDimension d = TestDimension.declare("id:integer, city, tier", "");
        d.full("2024-01-01", "id,city,tier", "1,Oslo,a", "2,Rome,a");

        d.api()
                .post(
                        "/loads?mode=full&missing=keep&effectiveAt=2024-01-02",
                        "[{\"id\": 1}, {\"id\": 2, \"city\": \"Bern\"}]")
                .expect(201);

        assertThat(d.table("/members"))
                .containsExactly("1 null a 2024-01-02 9999-12-31", "2 Bern a 2024-01-02 9999-12-31");
    }

    @Test
    void aFullRowThatOmitsAFieldRepeatsOneThatHasItNull() {
        TestDimension d = TestDimension.cities();

        d.api()
                .post(
                        "/loads?mode=full&missing=keep&effectiveAt=2024-01-01",
                        "[{\"id\": 1, \"city\": null}, {\"id\": 1}]")
                .expect(201);

        assertThat(d.history()).containsExactly("1 null 2024-01-01 9999-12-31");
    }

    @Test
    void aRevertCanBePreviewedAndRepeated() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Riga");
        JsonNode bad = d.full("2024-01-02", "id,city", "1,Wrong", "3,Riga");

        JsonNode preview =
                d.api().post("/loads/" + bad.get("id") + "/revert?dryRun=true").ok();
        JsonNode reverted = d.revert(bad);

        assertThat(reverted.get("members"))
                .isEqualTo(preview.get("members"))
                .isEqualTo(Api.json("{\"new\": 1, \"updated\": 1, \"deleted\": 0, \"unchanged\": 1}"));
        assertThat(d.revert(bad)).isEqualTo(reverted);
        assertThat(d.items("/revisions"))
                .map(revision -> revision.get("cause").stringValue())
                .containsExactly("revert", "load", "load", "declare");
    }

    @Slow
    @Test
    void oneIdempotencyKeyAtTwoInstancesAtOnceLoadsOnce() {
        TestDimension d = TestDimension.declare("id:integer", "'grain': 'microsecond'");
        try (TestService second = TestService.start(TestService.shared().database())) {
            List<JsonNode> reports = atOnce(
                    List.of(d.api(), d.api(second), d.api(), d.api(second)),
                    api -> api.header("Idempotency-Key", "run-1")
                            .post("/loads", ids(3000))
                            .expect(201)
                            .json());

            assertThat(reports.stream().distinct()).hasSize(1);
        }
        assertThat(d.items("/loads")).hasSize(1);
        d.api()
                .header("Idempotency-Key", "run-1")
                .post("/loads?mode=full", ids(3000))
                .refused(ErrorCode.IDEMPOTENCY_MISMATCH);
    }

    @Test
    void aRefusedLoadFreesItsIdempotencyKey() {
        Api api = TestDimension.cities().api().header("Idempotency-Key", "run-1");

        api.post("/loads", "[{\"id\": \"one\"}]").refused(ErrorCode.INVALID_VALUE);

        api.post("/loads", "[{\"id\": 1}]").expect(201);
    }

    @Test
    void loadsShowInTheMetrics() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id", "1", "2");
        d.post("", "id", "one").expect(422);

        assertThat(TestService.shared().api().get("/actuator/prometheus").text())
                .contains(
                        d.expand(
                                "hindsight_loads_total{dimension=\"$name\",mode=\"incremental\",status=\"applied\"} 1"),
                        d.expand("hindsight_load_rows_total{dimension=\"$name\",mode=\"incremental\"} 2"),
                        d.expand("hindsight_load_duration_seconds_count{dimension=\"$name\",mode=\"incremental\"} 1"),
                        d.expand(
                                "hindsight_load_failures_total{code=\"invalid-value\",dimension=\"$name\",mode=\"incremental\"} 1"),
                        d.expand("hindsight_load_last_success_seconds{dimension=\"$name\"}"));
    }

    private static List<Map<String, Integer>> ids(int count) {
        return IntStream.range(0, count).mapToObj(id -> Map.of("id", id)).toList();
    }
}
