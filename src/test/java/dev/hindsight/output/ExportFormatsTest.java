package dev.hindsight.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ExportFormatsTest {

    private static final String COLUMNS =
            "id:integer, code, price:decimal, open:boolean, since:date, seen:timestamp, tags:json";

    private static TestDimension ofEveryType() {
        TestDimension d = TestDimension.declare(COLUMNS, "");
        d.api().post("/loads?effectiveAt=2024-01-01", """
                [{"id": 1, "code": "007", "price": 12345678901234567.891, "open": true, "since": "0001-01-01",
                  "seen": "9999-12-31T23:59:59.999999Z", "tags": {"a": [1]}},
                 {"id": 2, "code": "", "price": -100, "open": false, "since": "2024-02-29",
                  "seen": "2024-03-10T01:02:03.004Z", "tags": "x"},
                 {"id": 1234567890123456789, "code": " =1 \\r\\n\\u0001_x0041_ 😀"}]
                """).expect(201);
        return d;
    }

    private static List<String> values(TestDimension d) {
        return d.items("/versions").stream()
                .map(version -> Stream.of("surrogateKey", "key", "attributes", "validFrom", "validTo")
                        .map(version::required)
                        .toList()
                        .toString())
                .toList();
    }

    @Test
    void duckDbReadsEveryType() {
        byte[] file = ofEveryType().api().download("/versions?format=parquet&filter=id.lt.3");
        assertThat(DuckDb.columns(file))
                .startsWith(
                        "id BIGINT",
                        "code VARCHAR",
                        "price DECIMAL(38,9)",
                        "open BOOLEAN",
                        "since DATE",
                        "seen TIMESTAMP WITH TIME ZONE",
                        "tags JSON",
                        "surrogate_key BIGINT");
        assertThat(DuckDb.read(file, "SELECT id, code, price, open, since, seen, tags, valid_to FROM FILE"))
                .containsExactly(
                        "1 | 007 | 12345678901234567.891000000 | true | 0001-01-01 | 9999-12-31 23:59:59.999999+00 | {\"a\":[1]} | 9999-12-31",
                        "2 |  | -100.000000000 | false | 2024-02-29 | 2024-03-10 01:02:03.004+00 | \"x\" | 9999-12-31");
    }

    @Test
    void aParquetExportImportsWithEveryValueIntact() {
        TestDimension old = ofEveryType();
        old.load("2024-02-01", "id,price", "2,1e-40");
        byte[] file = old.api().accept(FileMedia.PARQUET_TYPE).download("/versions");
        TestDimension moved = TestDimension.declare(COLUMNS, "");
        moved.api()
                .type(FileMedia.PARQUET_TYPE)
                .post("/loads?mode=import", file)
                .expect(201);
        assertThat(values(moved)).hasSize(4).isEqualTo(values(old));
        assertThat(DuckDb.columns(file)).as("too many digits for a decimal").contains("price VARCHAR");
    }

    @ParameterizedTest
    @CsvSource({"10, 9", "10.49, 9", "1e-12, 12", "1e31, 6"})
    void decimalsHaveNinePlacesUnlessAValueNeedsOtherwise(String price, int scale) {
        TestDimension d = TestDimension.declare("id:integer, price:decimal", "");
        d.load("2024-01-01", "id,price", "1," + price);
        assertThat(DuckDb.columns(d.api().download("/members?format=parquet")))
                .contains("price DECIMAL(38," + scale + ")");
    }

    @Test
    void aWorkbooksTimesAreAllInTheDimensionsZone() throws IOException {
        TestDimension old = TestDimension.declare(COLUMNS, "'timeZone': 'Europe/Oslo'");
        old.load(
                "2024-01-01",
                "id,seen",
                "1,2024-07-01T10:00:00.000001Z",
                "2,2024-10-27T00:30Z",
                "3,1800-01-01T00:00Z",
                "4,9999-12-31T23:59:59.999999Z",
                "5,2024-07-01T10:00Z");
        byte[] file = old.api().download("/versions?format=xlsx");
        assertThat(sheetOf(file))
                .contains(">2024-07-01T12:00:00.000001+02:00<", ">2024-10-27T02:30:00+02:00<")
                .doesNotContain("Z</t>");

        TestDimension moved = TestDimension.declare(COLUMNS, "'timeZone': 'Europe/Oslo'");
        moved.api()
                .type(FileMedia.WORKBOOK_TYPE)
                .post("/loads?mode=import", file)
                .expect(201);
        assertThat(values(moved)).isEqualTo(values(old));
    }

    private static String sheetOf(byte[] workbook) throws IOException {
        try (var zip = ZipFile.builder().setByteArray(workbook).get()) {
            return new String(
                    zip.getInputStream(zip.getEntry("xl/worksheets/sheet1.xml")).readAllBytes(),
                    StandardCharsets.UTF_8);
        }
    }

    @Slow
    @Test
    void aDecimalsScaleComesFromAllRowGroups() {
        TestDimension d = TestDimension.declare("id:integer, price:decimal, name", "");
        String rows = "SELECT i AS id, if(i = 129999, 0.00001, i % 7) AS price, 'n' || if(i < 9000, i % 3, i) AS name"
                + " FROM range(130000) rows(i)";
        d.api().type(FileMedia.PARQUET_TYPE).post("/loads", DuckDb.write(rows)).expect(201);
        byte[] file = d.api().download("/members?format=parquet&select=id,price,name");
        assertThat(DuckDb.read(file, "SELECT num_rows, num_row_groups FROM parquet_file_metadata(FILE)"))
                .containsExactly("130000 | 2");
        assertThat(DuckDb.read(file, rows + " EXCEPT FROM FILE")).isEmpty();
    }

    @Test
    void aSuggestionKeepsAFilesTypes() {
        JsonNode suggested = TestService.shared()
                .api()
                .type(FileMedia.PARQUET_TYPE)
                .post("/api/v1/definition-suggestions", DuckDb.write("""
                        SELECT 1 AS id, '12345' AS zip, 2::DECIMAL(9,2) AS price, NULL::DATE AS born, [1] AS tags,
                               TIMESTAMP '2024-01-01' AS seen, true AS open, 18446744073709551615::UBIGINT AS hash
                        """))
                .ok();
        assertThat(suggested.get("columns").values())
                .extracting(column -> column.get("type").asString())
                .containsExactly("integer", "text", "decimal", "date", "json", "timestamp", "boolean", "decimal");
    }

    @Test
    void aWorkbookLoadsBackWithEveryValueIntact() throws IOException {
        TestDimension old = ofEveryType();
        byte[] file = old.api().download("/members?format=xlsx&select=id,code,price,open,since,seen,tags");
        assertThat(sheetOf(file))
                .contains(
                        ">007</t>",
                        ">12345678901234567.891</t>",
                        ">1234567890123456789</t>",
                        "<v>-1E+2</v>",
                        "<v>45351")
                .contains("preserve\"> =1 _x000D_")
                .doesNotContain("<f>");
        TestDimension loaded = TestDimension.declare(COLUMNS, "");
        loaded.api()
                .type(FileMedia.WORKBOOK_TYPE)
                .post("/loads?effectiveAt=2024-01-01", file)
                .expect(201);
        // With select it passes for anybody's file, in which empty text is null and the spaces around text do not
        // count.
        assertThat(values(loaded))
                .containsExactlyElementsOf(values(old).stream()
                        .map(row ->
                                row.replace("\"code\":\"\"", "\"code\":null").replace("\" =1", "\"=1"))
                        .toList());
    }

    @Test
    void whatASheetCannotHoldIsRefused() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1," + "x".repeat(32_768));
        d.api().get("/members?format=xlsx").refused(ErrorCode.LIMIT_EXCEEDED, "city", "32767", "format=csv");
        try (var sheet = new WorkbookTable(List.of(), ZoneOffset.UTC)) {
            IntStream.range(0, 1_048_575).forEach(row -> sheet.add(List.of()));
            assertThatThrownBy(() -> sheet.add(List.of())).hasMessageContaining("1048575 rows");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/members?",
                "/versions?filter=id.eq.9&",
                "/members/1/versions?",
                "/members/1/observations?",
                "/snapshots?",
                "/snapshots/2024-01-03?",
                "/diff?from=2024-01-01&to=2024-01-03&",
                "/changes?sinceRevision=4&",
                "/rekeys?sinceRevision=4&",
                "/retired-keys?",
                "/loads/REJECTS/rejects?"
            })
    void everyListHasTheSameTableInEachFormat(String list) {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo");
        JsonNode mistake = d.full("2024-01-02", "id,city", "1,Bern");
        JsonNode rejects = d.post("mode=full&maxRejects=1&effectiveAt=2024-01-03", "id,city", "1,Rome", "x,Lima")
                .expect(201)
                .json();
        d.revert(mistake);
        String path = list.replace("REJECTS", rejects.get("id").toString());
        List<String> csv =
                d.api().get(path + "format=csv").expect(200).text().lines().toList();
        assertThat(csv)
                .isEqualTo(d.api().accept("text/csv").get(path).text().lines().toList());
        assertThat(csv.size() > 1).isEqualTo(!list.contains("id.eq.9"));
        byte[] parquet = d.api().download(path + "format=parquet");
        assertThat(DuckDb.columns(parquet).stream().map(column -> column.split(" ", -1)[0]))
                .containsExactly(csv.get(0).split(",", -1));
        assertThat(DuckDb.read(parquet, "FROM FILE").stream().map(row -> row.split(" ", -1)[0]))
                .containsExactlyElementsOf(
                        csv.stream().skip(1).map(row -> row.split(",", -1)[0]).toList());
        assertThat(d.api().get(path + "format=jsonl").text().lines()).hasSize(csv.size() - 1);
        Reply workbook =
                d.api().accept("application/json").get(path + "format=xlsx").expect(200);
        assertThat(workbook.header("Content-Type")).isEqualTo(FileMedia.WORKBOOK_TYPE);
        assertThat(workbook.header("Content-Disposition")).contains(d.name(), ".xlsx");
        d.api().get(path + "format=xls").refused(ErrorCode.INVALID_PARAMETER, "jsonl, parquet, xlsx");
    }
}
