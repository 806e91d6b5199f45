package dev.hindsight.input.upload;

import static dev.hindsight.input.Reading.gzip;
import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.input.xlsx.Xlsx.row;
import static dev.hindsight.input.xlsx.Xlsx.texts;
import static dev.hindsight.model.problem.ErrorCode.LIMIT_EXCEEDED;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.file.Gunzipped;
import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Slow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {

    private final Reading reading = Reading.of("id", "v:json").ignoringUnknown();

    /** Gzip that expands to the start and then about 20 GB of the filler, far more than any heap here. */
    private static byte[] bomb(String start, String filler) {
        var bytes = new ByteArrayOutputStream();
        bytes.writeBytes(gzip(start.getBytes(UTF_8)));
        byte[] member = gzip(filler.repeat((4 << 20) / filler.length()).getBytes(UTF_8));
        IntStream.range(0, 5000).forEach(i -> bytes.writeBytes(member));
        return bytes.toByteArray();
    }

    @Slow
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv  | ``            | x      | cell-size
            csv  | id~           | x      | cell-size
            csv  | id~"          | ~      | cell-size
            csv  | id~           | ,      | fields
            csv  | id~"a"        | ` `    | row-size
            csv  | id~           | ~      | empty rows
            json | {"id": "      | x      | row-size
            json | {"id": 1      | 1      | row-size
            json | {"            | x      | row-size
            json | {"v":         | [      | json-depth
            json | {"v": [       | 0,     | cell-size
            json | {             | "a":1, | fields
            json | [             | ` `    | row-size
            json | ``            | []     | row-size
            """)
    void aGzipBombMeetsALimit(String format, String start, String filler, String limit) {
        byte[] bomb = bomb(start.replace('~', '\n'), filler.replace('~', '\n'));
        refused(LIMIT_EXCEEDED, limit, () -> reading.file("a." + format + ".gz", bomb));
        if (format.equals("csv")) {
            refused(LIMIT_EXCEEDED, "", () -> reading.option("skip-footer", "1").file("a.csv.gz", bomb));
        }
    }

    @Test
    void aGzipMembersNameIsNotHeldWhole() {
        byte[] endlessName = new byte[8 << 20];
        Arrays.fill(endlessName, (byte) 'x');
        System.arraycopy(new byte[] {0x1F, (byte) 0x8B, 8, 8, 0, 0, 0, 0, 0, 0}, 0, endlessName, 0, 10);
        var unread = new ByteArrayInputStream(endlessName);

        refused(ErrorCode.MALFORMED_BODY, "gzip", () -> Gunzipped.of(unread, reading.limits()));
        assertThat(unread.available()).isPositive();
    }

    @Test
    void sizeIsLimitedAsSentAndAsExpanded() {
        String rows = "id\n" + "1\n".repeat(100_000);
        refused(
                LIMIT_EXCEEDED,
                "body-size",
                () -> reading.limit("body-size", "100KB").csv(rows));
        refused(
                LIMIT_EXCEEDED,
                "expanded-size",
                () -> reading.limit("expanded-size", "100KB").file("a.csv.gz", gzip(rows.getBytes(UTF_8))));
    }

    @Test
    void aValueAtTheLimitIsRead() {
        String cell = "x".repeat(1 << 20);
        assertThat(reading.csv("id\n" + cell)).containsExactly(cell + " | -");
        assertThat(reading.json("{\"id\": \"" + cell + "\"}")).containsExactly(cell + " | -");
        String deep = "[".repeat(64) + "]".repeat(64);
        assertThat(reading.json("{\"v\": " + deep + "}")).containsExactly("- | " + deep);
    }

    @Test
    void aJsonCellCannotGrowOrNestWithoutBound() {
        assertThat(reading.csv("id;v\n1;[" + "1e999,".repeat(100_000) + "0]").get(0))
                .contains("Larger than");
        assertThat(reading.csv("id;v\n1;" + "[".repeat(500_000)).get(0)).contains("deeper");
        assertThat(Reading.of("id:decimal").csv("id\n" + "9".repeat(1_000_000)).get(0))
                .contains("limit");
    }

    @Test
    void aWorkbookBombMeetsALimit() {
        String large = "<si><t>" + "x".repeat(1 << 20) + "</t></si>";
        String use = "<c t='s'><v>0</v></c>";
        refusedWorkbook("row-size", new Xlsx().strings(large).sheet("name='A'", row(use.repeat(4000))));
        refusedWorkbook("expanded-size", new Xlsx().strings(large).sheet("name='A'", texts("id"), row(use).repeat(30)));
        refusedWorkbook("expanded-size", new Xlsx().sheet("name='A'", "<row/>".repeat(4_000_000)));
        refusedWorkbook("more rows", new Xlsx().sheet("name='A'", "<row r='2000000000'/>"));
        refusedWorkbook("row-size", new Xlsx().sheet("name='A'", texts("x".repeat(10 << 20))));
        refusedWorkbook("row-size", new Xlsx().sheet("name='A'", "<!--" + "x".repeat(10 << 20) + "-->"));
        refusedWorkbook("fields", new Xlsx().sheet("name='A'", row("<c r='ZZZZZZZ1'><v>1</v></c>")));
    }

    @Test
    void aWorkbookCannotFillTheXmlParser() {
        String names = IntStream.range(0, 6000)
                .mapToObj(i -> "<row><n" + i + "/></row>")
                .collect(joining());
        refused(
                MALFORMED_BODY,
                ".xlsx",
                () -> reading.file(
                        "a.xlsx",
                        new Xlsx().sheet("name='A'", texts("id"), names).bytes()));
    }

    private void refusedWorkbook(String limit, Xlsx workbook) {
        refused(
                LIMIT_EXCEEDED,
                limit,
                () -> reading.limit("expanded-size", "20MB").file("a.xlsx", workbook.bytes()));
    }
}
