package dev.hindsight.load.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.TestDimension;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Merges in the files that people save. */
class MergeFilesTest {

    private static final String NAMED = "mode=merge&keyColumns=old_id&intoColumns=new_id&fromColumn=day";
    private static final String CSV = "old_id,new_id,day\n002,001,2024-02-01\n003,,2024-02-01\n";
    private static final String WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
    private static final String MERGE = "{\"old_id\": \"002\", \"new_id\": \"001\", \"day\": \"2024-02-01\"}";
    private static final String END = "{\"old_id\": \"003\", \"new_id\": null, \"day\": \"2024-02-01\"}";

    private final TestDimension shops = TestDimension.declare("id, city", "");

    /** Each merges 002 into 001 on 1 February, and ends the merge of 003. */
    static Stream<Arguments> files() throws IOException {
        String events = event("c", "null", MERGE) + event("d", "{\"old_id\": \"003\"}", "null");
        byte[] workbook = new Xlsx()
                .sheet(
                        "name='Duplicates'",
                        Xlsx.texts("Duplicates of February"),
                        Xlsx.texts("Old ID", "New ID", "Day"),
                        Xlsx.texts("002", "001", "2024-02-01"),
                        Xlsx.texts("003", "", "2024-02-01"))
                .bytes();
        return Stream.of(
                Arguments.argumentSet(
                        "semicolons",
                        "text/csv",
                        "&dateOrder=dmy",
                        "\uFEFFOld ID;New ID;Day\r\n002;001;01/02/2024\r\n003; ;01/02/2024\r\n;;\r\n"),
                Arguments.argumentSet("a title", "text/csv", "", "Duplicates of February\n\n" + CSV),
                Arguments.argumentSet(
                        "no header", "text/csv", "&header=old_id,new_id,day", CSV.substring(CSV.indexOf('\n') + 1)),
                Arguments.argumentSet("a word for null", "text/csv", "&nullValue=NULL", CSV.replace(",,", ",NULL,")),
                Arguments.argumentSet("zip", "application/zip", "", zipped()),
                Arguments.argumentSet(
                        "JSON", "application/json", "&rowsAt=items", "{\"items\": [" + MERGE + ", " + END + "]}"),
                Arguments.argumentSet("JSON lines", "application/x-ndjson", "", MERGE + "\n" + END + "\n"),
                Arguments.argumentSet("Debezium", "application/x-ndjson", "&format=debezium", events),
                Arguments.argumentSet("Excel", WORKBOOK, "", workbook),
                Arguments.argumentSet(
                        "Parquet",
                        "application/vnd.apache.parquet",
                        "",
                        DuckDb.write(
                                "from (values ('002', '001', date '2024-02-01'), ('003', null, date '2024-02-01')) t (old_id, new_id, day)")));
    }

    @ParameterizedTest
    @MethodSource("files")
    void everyFormatSaysTheSame(String type, String options, Object file) {
        shops.merge("2024-01-01", "id,_into_id", "003,001");

        shops.api().type(type).post("/loads?" + NAMED + options, file).expect(201);

        assertThat(merges(shops)).containsExactly("002 001 2024-02-01");
    }

    @Test
    void aFileMayBeGzipped() throws IOException {
        shops.api()
                .type("text/csv")
                .header("Content-Encoding", "gzip")
                .post("/loads?" + NAMED, gzipped())
                .expect(201);

        assertThat(merges(shops)).containsExactly("002 001 2024-02-01");
    }

    @Test
    void rejectsAreMendedAndSentAgain() {
        JsonNode load = shops.post(NAMED + "&maxRejects=1", "Old ID;New ID;Day", "@a;=b;2024-02-30", "c;d;2024-02-01")
                .expect(201)
                .json();
        String rejects = shops.api()
                .accept("text/csv")
                .get("/loads/" + load.get("id") + "/rejects")
                .text();

        shops.post(NAMED, rejects.replace("2024-02-30", "2024-02-29")).expect(201);

        assertThat(merges(shops)).containsExactly("@a =b 2024-02-29", "c d 2024-02-01");
    }

    @ParameterizedTest
    @CsvSource({"csv, text/csv", "xlsx, " + WORKBOOK, "jsonl, application/x-ndjson"})
    void anExportLoadsAsItIs(String format, String type) {
        TestDimension copy = TestDimension.declare("id, city", "");
        shops.merge("2024-02-01", "id,_into_id", "@ann,=bo");

        copy.api()
                .type(type)
                .post("/loads?mode=merge", shops.api().download("/merges?format=" + format))
                .expect(201);

        assertThat(merges(copy)).containsExactly("@ann =bo 2024-02-01");
    }

    @Test
    void keysThatAddUpAreNoTotalUnlessAWordSaysSo() {
        shops.post("mode=merge", "id,_into_id", "A-1,1001", "A-2,1002", "Total,2003")
                .refused(ErrorCode.INVALID_VALUE, "skipFooter=1");

        assertThat(shops.merge("2024-02-01", "id,_into_id", "A-1,1001", "A-2,1002", "A-3,2003")
                        .at("/merges/merged")
                        .intValue())
                .isEqualTo(3);
    }

    @Test
    void adviceNamesTheParametersOfAMerge() {
        shops.post("mode=merge", CSV).refused(ErrorCode.MISSING_COLUMN, "in keyColumns");
        shops.post("mode=merge", "id,new_id,valid_from,valid_to", "2,1,2024-01-01,")
                .refused(ErrorCode.UNKNOWN_COLUMN, "in intoColumns");
        shops.api()
                .type("application/x-ndjson")
                .post("/loads?mode=merge&keyColumns=old_id&unknown=ignore&format=debezium", event("c", "null", MERGE))
                .refused(ErrorCode.MISSING_COLUMN, "in intoColumns");
    }

    /** A change of 1 March. */
    private static String event(String op, String before, String after) {
        return "{\"op\": \"%s\", \"before\": %s, \"after\": %s, \"source\": {\"table\": \"xref\", \"ts_ms\": 1709251200000}}\n"
                .formatted(op, before, after);
    }

    private static byte[] gzipped() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(CSV.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] zipped() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(bytes)) {
            out.putNextEntry(new ZipEntry("merges.csv"));
            out.write(CSV.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    private static List<String> merges(TestDimension dimension) {
        return dimension.items("/merges").stream()
                .map(merge -> String.join(
                        " ",
                        merge.at("/key/id").asString(),
                        merge.at("/into/id").asString(),
                        merge.get("at").asString()))
                .toList();
    }
}
