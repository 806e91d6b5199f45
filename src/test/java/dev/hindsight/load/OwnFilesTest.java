package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Exports and files of rejects load as they were written, whatever the dimension expects of its source's files. */
class OwnFilesTest {

    private static final String COLUMNS = "id:integer, name, price:decimal";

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

    @Test
    void aWorkbookThatWasExportedKeepsItsSpaces() {
        TestDimension first = TestDimension.declare("id, name", "");
        first.load("2024-01-01", "id,name", "a,x", "\"a \",\" x\"");
        TestDimension second = TestDimension.declare("id, name", "");

        second.api()
                .type(FileMedia.WORKBOOK_TYPE)
                .post("/loads?mode=import", first.api().param("format", "xlsx").download("/versions"))
                .expect(201);

        assertThat(second.history()).hasSize(2).isEqualTo(first.history());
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
    void aNumberThatOnlyOtherRowsDecidedIsInDoubtAmongTheRejects() {
        TestDimension d = TestDimension.declare("id:integer, price:decimal, size:integer", "");
        String rejects = rejectsOf(d, "id;price;size", "1;1.234;2O", "2;1234,5;3");

        d.post("effectiveAt=2024-01-01", rejects.replace("2O", "20"))
                .refused(ErrorCode.INVALID_VALUE, "decimalSeparator");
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
