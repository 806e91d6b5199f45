package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Exports and files of rejects load as they were written, whatever the dimension expects of its source's files. */
@Slow
class OwnFilesTest {

    private static final String COLUMNS = "id:integer, name, price:decimal";
    private static final List<String> AWKWARD = List.of(
            "", " ", " padded\u00a0", "+47 22 33", "+1+cmd", "@bob", "'@bob", "''=a,\"b\"", "'tis", "-5", "a\r\nb");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv     | text/csv
            jsonl   | application/x-ndjson
            parquet | application/vnd.apache.parquet
            """)
    void anExportIsImportedWithoutTheDefaults(String format, String mediaType) {
        TestDimension first = TestDimension.declare(COLUMNS, "");
        first.load("2024-01-01", "id,name,price", "1,\"5\"\" pipe\",1.234", "2,NA,2.5");
        first.load("2024-01-02", "id,name,price", "1,,1.234");
        TestDimension second = TestDimension.declare(COLUMNS, """
                'loadDefaults': {'skipFooter': 1, 'nulls': 'keep', 'quote': 'none', 'decimalSeparator': ',', 'nullValue': 'NA',
                                 'delimiter': ';', 'toInclusive': true, 'fromColumn': 'dbt_valid_from'}""");

        byte[] export = first.api().param("format", format).download("/versions");
        second.api().type(mediaType).post("/loads?mode=import", export).expect(201);

        assertThat(second.history()).hasSize(3).isEqualTo(first.history());
        assertThat(second.keys()).isEqualTo(first.keys());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    /members?format=csv                       | mode=incremental
    /members?format=csv&escapeFormulas=false  | mode=full
    /versions?format=csv                      | mode=reload
    /versions?format=csv&escapeFormulas=false | mode=import
    /diff?format=csv&from=2023-01-01          | mode=incremental
    /members?format=xlsx                      | mode=full
    /versions?format=xlsx                     | mode=import
    """)
    void anExportLoadsAsItWasInAnyMode(String export, String mode) {
        TestDimension first = withAwkwardText();
        TestDimension second = TestDimension.declare(
                "id, name, price:decimal",
                "'loadDefaults': {'skipFooter': 1, 'decimalSeparator': ',', 'header': 'id,name'}");

        second.api()
                .type(export.contains("xlsx") ? FileMedia.WORKBOOK_TYPE : "text/csv")
                .post(
                        "/loads?unknown=ignore&effectiveAt=2024-01-01&" + mode,
                        first.api().download(export))
                .expect(201);

        assertThat(second.history()).isEqualTo(first.history());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theColumnsThatALookupIncludesLoadAsTheyWere(boolean escapeFormulas) {
        TestDimension d = withAwkwardText();
        List<String> before = d.history();
        String answer = d.api()
                .accept("text/csv")
                .type("application/json")
                .post(
                        "/lookups?asOf=now&include=name,price&escapeFormulas=" + escapeFormulas,
                        rows(text -> Map.of("id", "k" + text)))
                .text();

        d.post("unknown=ignore&effectiveAt=2024-02-01", answer).expect(201);

        assertThat(d.history()).isEqualTo(before);
    }

    @Test
    void anExportIsLookedUpByItsRealKeys() {
        TestDimension d = withAwkwardText();

        JsonNode answer = d.api()
                .type("text/csv")
                .post("/lookups?asOf=now", d.api().download("/members?format=csv"))
                .ok();

        assertThat(answer.findValues("surrogateKey"))
                .hasSize(2 * AWKWARD.size())
                .noneMatch(JsonNode::isNull);
    }

    @Test
    void anApostropheInAnybodyElsesFileIsReal() {
        TestDimension d = TestDimension.declare("id, name", "");

        d.load("2024-01-01", "id,name", "a,'@bob", "b,\"\"");

        assertThat(d.history()).containsExactly("a '@bob 2024-01-01 9999-12-31", "b null 2024-01-01 9999-12-31");
    }

    @Test
    void aKeyOfIntegersBecomesTextAsItsRefusalSays() {
        TestDimension numbers = TestDimension.cities();
        numbers.load("2024-01-01", "id,city", "1753,Oslo", "9,Rome");
        numbers.load("2024-02-01", "id,city", "1753,Bern");
        JsonNode refusal = numbers.post("effectiveAt=2024-03-01", "id,city", "1753-2,Riga")
                .refused(ErrorCode.INVALID_VALUE, "/versions?format=parquet", "mode=import");
        assertThat(refusal.toString()).doesNotContain("skipFooter", "maxRejects");

        TestDimension text = TestDimension.declare("id, city", "");
        text.api()
                .type(FileMedia.PARQUET_TYPE)
                .post("/loads?mode=import", numbers.api().download("/versions?format=parquet"))
                .expect(201);
        text.load("2024-03-01", "id,city", "1753-2,Riga", "9,Rome");

        String rows =
                "select surrogate_key, id, city, valid_from, valid_to from $view where surrogate_key > 0 and city <> 'Riga' order by 1";
        assertThat(text.query(rows)).hasSize(3).isEqualTo(numbers.query(rows));
    }

    @Test
    void anExportKeepsItsVersionsThoughAllShowTheLatestSequence() {
        String columns = "id:integer, city, lsn:integer:1";
        String settings = "'grain': 'second', 'sequenceColumn': 'lsn'";
        TestDimension first = TestDimension.declare(columns, settings);
        first.load("2024-01-01T10:00:00Z", "id,city,lsn", "1,Oslo,1");
        first.load("2024-01-01T11:00:00Z", "id,city,lsn", "1,Bern,2");
        TestDimension second = TestDimension.declare(columns, settings);

        second.post(
                        "mode=import",
                        first.api().accept("text/csv").get("/versions").text())
                .expect(201);

        assertThat(second.history()).hasSize(2).isEqualTo(first.history());
    }

    @Test
    void rejectsKeepTheirTextAndTheirSourcesNumbersButNotItsLayout() {
        TestDimension d = TestDimension.declare(
                "id, name, price:decimal, size:integer",
                "'loadDefaults': {'skipFooter': 1, 'delimiter': ';', 'quote': 'none', 'decimalSeparator': ','}");
        String rejects = rejectsOf(d, "id;name;price;size", "@bob;5\" pipe;1.234;2O", "ann;- none -;2,5;2O", "Total 2");

        d.load("2024-01-01", rejects.replace("2O", "20"));

        assertThat(d.history())
                .containsExactly(
                        "@bob 5\" pipe 1234 20 2024-01-01 9999-12-31", "ann - none - 2.5 20 2024-01-01 9999-12-31");
    }

    @Test
    void rejectsAreReadAsTheirFeedDecidedAndDecideNothing() {
        TestDimension d = TestDimension.declare("id:integer, price:decimal, size:integer", "");
        String rejects =
                rejectsOf(d, "id;price;size", "1;1.234;2O", "2;1234,5;3").replace("2O", "20");

        d.load("2024-01-01", rejects);
        d.post("effectiveAt=2024-01-02&decimalSeparator=.", rejects).expect(201);
        d.load("2024-01-03", "id;price;size", "1;1.234;20");

        assertThat(d.history())
                .startsWith(
                        "1 1234 20 2024-01-01 2024-01-02",
                        "1 1.234 20 2024-01-02 2024-01-03",
                        "1 1234 20 2024-01-03 9999-12-31");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rejectsKeepARealApostrophe(boolean escapeFormulas) {
        TestDimension d = TestDimension.declare("id, name, size:integer", "");
        JsonNode report = d.post(
                        "effectiveAt=2024-01-01&maxRejects=2", "id,name,size", "@a,'@bob,2O", "@b,x,2O", "c,y,1")
                .expect(201)
                .json();
        String rejects = d.api()
                .get("/loads/" + report.get("id") + "/rejects?format=csv&escapeFormulas=" + escapeFormulas)
                .text();

        d.load("2024-01-01", rejects.replace("2O", "20"));

        assertThat(d.history()).contains("@a '@bob 20 2024-01-01 9999-12-31", "@b x 20 2024-01-01 9999-12-31");
    }

    /** Each awkward text is a key, and a name too. */
    private static TestDimension withAwkwardText() {
        TestDimension d = TestDimension.declare("id, name, price:decimal", "");
        for (String prefix : List.of("k", "@")) {
            d.api()
                    .type("application/json")
                    .post(
                            "/loads?effectiveAt=2024-01-01",
                            rows(text -> Map.of("id", prefix + text, "name", text, "price", 1.234)))
                    .expect(201);
        }
        return d;
    }

    private static String rows(Function<String, Map<String, Object>> row) {
        return JsonMapper.shared().writeValueAsString(AWKWARD.stream().map(row).toList());
    }

    private static String rejectsOf(TestDimension d, String... lines) {
        JsonNode report =
                d.post("effectiveAt=2024-01-01&maxRejects=5", lines).expect(201).json();
        return d.api()
                .accept("text/csv")
                .get("/loads/" + report.get("id") + "/rejects")
                .text();
    }
}
