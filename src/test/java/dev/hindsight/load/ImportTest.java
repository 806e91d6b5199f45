package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ImportTest {

    private static final String HEADER = "sk,id,city,start,end";
    private static final String IMPORT = "mode=import&fromColumn=start&toColumn=end&surrogateKeyColumn=sk";

    private final TestDimension d = TestDimension.cities();

    @Test
    void versionsKeepTheirKeysAndNewKeysAreAboveThem() {
        JsonNode report = send(
                        "",
                        "900,2,Rome,2020-01-01,",
                        "-7,1,Bern,2020-06-01,infinity",
                        "0,1,Oslo,2020-01-01,2020-06-01",
                        "-1,,Unknown,never,")
                .expect(201)
                .json();
        d.full("2024-01-01", "id,city", "1,Bern", "2,Riga");

        assertThat(report.get("keys")).isEqualTo(Api.json("{\"kept\": 3, \"retired\": 0}"));
        assertThat(report.get("suppressed").intValue()).isOne();
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo 2020-01-01 2020-06-01",
                        "1 Bern 2020-06-01 9999-12-31",
                        "2 Rome 2020-01-01 2024-01-01",
                        "2 Riga 2024-01-01 9999-12-31");
        assertThat(d.keys()).containsExactly(0L, -7L, 900L, 901L);
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void keysBelowOneArePagedListedAndErasedLikeOthers() {
        send(
                        "",
                        "-9,1,Oslo,2020-01-01,2020-02-01",
                        "-8,1,Oslo,2020-02-01,2020-03-01",
                        "0,1,Oslo,2020-03-01,",
                        Long.MIN_VALUE + ",2,Rome,2020-01-01,")
                .expect(201);
        assertThat(d.items("/retired-keys"))
                .map(key -> key.get("surrogateKey") + ">" + key.get("resolvesTo"))
                .containsExactly("-8>-9", "0>-9");

        d.api().post("/members/1/erase");
        d.api().post("/members/2/erase");

        assertThat(d.query("select issued_key, id from $view_keys order by 1"))
                .containsExactly(Long.MIN_VALUE + " null", "-9 null", "-8 null", "-1 null", "0 null");
        assertThat(d.items("/changes?sinceRevision=2"))
                .map(change -> change.get("surrogateKey").longValue())
                .containsExactly(Long.MIN_VALUE, -9L);
    }

    @Test
    void aKeyFollowsItsRowsStartThroughLateLoads() {
        send("", "5,1,Oslo,2020-06-01,").expect(201);
        d.load("2020-01-01", "id,city", "1,Oslo");
        d.load("2020-03-01", "id,city", "1,Bern");

        assertThat(d.api().get("/versions/5").ok().get("validFrom").stringValue())
                .isEqualTo("2020-06-01");
    }

    @Test
    void revertingAnImportGivesDisplacedKeysBack() {
        d.load("2020-01-01", "id,city", "1,Oslo");
        JsonNode report = send("", "50,1,Oslo,2020-01-01,").expect(201).json();
        assertThat(d.keys()).containsExactly(50L);

        d.revert(report);

        assertThat(d.keys()).containsExactly(1L);
        assertThat(d.query("select issued_key, surrogate_key from $view_keys where id = 1 order by 1"))
                .containsExactly("1 1", "50 1");
    }

    @Test
    void aDryRunShowsKeysOverlapsAndGaps() {
        JsonNode report = send(
                        "&overlaps=trim&dryRun=true",
                        "1,1,Oslo,2020-01-01,2020-06-09",
                        "2,1,Bern,2020-06-01,2020-07-01",
                        "3,1,Rome,2020-09-01,2020-10-01")
                .ok();

        assertThat(report.get("keys").get("kept").intValue()).isEqualTo(3);
        assertThat(report.get("ends")).isEqualTo(Api.json("{\"overlaps\": 1, \"gaps\": 1, \"deletes\": 1}"));
        assertThat(report.get("unmetEnds").values())
                .map(end -> end.get("kind").stringValue() + " " + end.get("row"))
                .containsExactly("overlap 1", "gap 2");
        assertThat(report.at("/sample/0/after/0/surrogateKey").intValue()).isOne();
        assertThat(d.history()).isEmpty();
    }

    @Test
    void anEmptyRowWithinAnotherDeletesNobody() {
        send("", "1,1,Oslo,2020-01-01,", "2,1,Typo,2020-06-01,2020-06-01").expect(201);

        assertThat(d.history()).containsExactly("1 Oslo 2020-01-01 9999-12-31");
        assertThat(d.api().get("/versions/2").ok().get("surrogateKey").intValue())
                .isOne();
    }

    @Test
    void refusalsNameTheirWayOut() {
        send("", "9f86d081884c7d659a2feaa0c55ad015,1,Oslo,2020-01-01,")
                .refused(ErrorCode.INVALID_VALUE, "hashes", "lookup");
        send("&toInclusive=true", "1,1,Oslo,2020-01-01,2020-06-01", "2,1,Bern,2020-06-01,")
                .refused(ErrorCode.OVERLAP, "toInclusive=false");
        send("", "1,1,Oslo,2020-06-01,2020-05-31").refused(ErrorCode.INVALID_VALUE, "toInclusive=true");
        send("", "1,1,Oslo,2020-01-01,2050-12-31").refused(ErrorCode.FUTURE_TIME, "openEnd=2050-12-31");
        d.post("mode=import&fromColumn=begin&unknown=ignore", HEADER, "1,1,Oslo,2020-01-01,")
                .refused(ErrorCode.MISSING_COLUMN, "fromColumn");
        d.post("fromColumn=start", "id,city").refused(ErrorCode.INVALID_PARAMETER, "mode=import");
        d.post("mode=full&unknown=ignore", HEADER, "1,1,Oslo,2020-01-01,2020-06-01", "2,1,Bern,2020-06-01,")
                .refused(ErrorCode.DUPLICATE_KEY, "mode=import");
    }

    @Test
    void hashesUnderTheUsualNameCanBeIgnored() {
        TestDimension hashed = TestDimension.declare("id:integer, city", "'ignoredColumns': ['surrogate_key']");

        hashed.post("mode=import", "surrogate_key,id,city,valid_from,valid_to", "9f2c,1,Oslo,2020-01-01,")
                .expect(201);

        assertThat(hashed.keys()).containsExactly(1L);
    }

    @Test
    void noKeyIsIssuedPastTheHighestNumber() {
        send("", Long.MAX_VALUE + ",1,Oslo,2020-01-01,").expect(201);

        d.post("", "id,city", "2,Rome").refused(ErrorCode.LIMIT_EXCEEDED, "No surrogate key is left");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'grain': 'day'",
                "'grain': 'second', 'validTo': 'inclusive', 'timeZone': 'America/New_York', 'endOfTime': '2049-12-31'",
                "'grain': 'microsecond', 'onDelete': 'flag', 'endOfTime': null, 'firstVersionFrom': '2000-01-01'",
                "'deletedColumn': 'deleted_at', 'deletedValues': ['*']",
                "'scdType': 1"
            })
    void anExportImportsAsItIs(String settings) {
        String columns = "id:integer, city, tier:text:6, note, born:text:0";
        TestDimension old = TestDimension.declare(columns, settings);
        old.full("2024-01-01", "id,city,tier,note,born", "1,Oslo,gold,,x", "2,Rome,,,");
        old.api()
                .post(
                        "/loads?mode=full&effectiveAt=2024-01-02&missing=null",
                        List.of(Map.of("id", 1, "city", " Bern", "note", "")))
                .expect(201);
        old.full("2024-01-03", "id,city,tier,note,born", "1,Bern,silver,,y", "2,Rome,,,");
        old.api()
                .post("/lookups?onMissing=infer&asOf=2024-01-02", List.of(Map.of("id", 3)))
                .ok();

        for (String format : List.of("text/csv", "application/x-ndjson")) {
            TestDimension copy = TestDimension.declare(columns, settings);

            copy.api()
                    .type(format)
                    .post(
                            "/loads?mode=import",
                            old.api().accept(format).get("/versions").text())
                    .expect(201);

            assertThat(withoutStamps(copy)).isEqualTo(withoutStamps(old));
        }
    }

    private static List<JsonNode> withoutStamps(TestDimension dimension) {
        return dimension.items("/versions").stream()
                .<JsonNode>map(row -> ((ObjectNode) row).without(List.of("addedAt", "updatedAt")))
                .toList();
    }

    private Reply send(String more, String... rows) {
        return d.post(
                IMPORT + more, Stream.concat(Stream.of(HEADER), Stream.of(rows)).toArray(String[]::new));
    }
}
