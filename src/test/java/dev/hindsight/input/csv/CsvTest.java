package dev.hindsight.input.csv;

import static dev.hindsight.input.Reading.gzip;
import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.MISSING_COLUMN;
import static dev.hindsight.model.problem.ErrorCode.UNKNOWN_COLUMN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.hindsight.input.Reading;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ColumnType;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvTest {

    private static final String PLAIN = "sku,label,weight\nA1,Crème,12.5\nB2,,3\n";
    private static final List<String> ROWS = List.of("A1 | Crème | 12.5", "B2 | ∅ | 3");

    private final Reading parts = Reading.of("sku", "label", "weight:decimal");

    static Stream<Arguments> savedAnotherWay() {
        return Stream.of(
                argumentSet("BOM and CRLF", "\uFEFF" + PLAIN.replace("\n", "\r\n")),
                argumentSet("CR, and none at the end", PLAIN.strip().replace("\n", "\r")),
                argumentSet("semicolons", PLAIN.replace(",", ";").replace(".", ",")),
                argumentSet("tabs", PLAIN.replace(",", "\t")),
                argumentSet("padded pipes", PLAIN.replace(",", " | ")),
                argumentSet("a sep= line", "sep=^\r\n" + PLAIN.replace(",", "^")),
                argumentSet("quotes and spaces", PLAIN.replaceAll("[^,\n]+", " \"$0\" ")),
                argumentSet("titles", "\"Parts\" list; draft\nSKU,,\n\n" + PLAIN),
                argumentSet("empty rows", "\n" + PLAIN.replace("\nB", "\n\n , ,\n,\nB") + ",,\n \n"),
                argumentSet("empty last columns", PLAIN.replace("\n", ",,\n")),
                argumentSet("a wrapped header", PLAIN.replace("sku,label", "S.K.U.,\"La\nbel\"")));
    }

    @ParameterizedTest
    @MethodSource
    void savedAnotherWay(String file) {
        assertThat(parts.csv(file)).isEqualTo(ROWS);
    }

    @Test
    void aSeparatorCanBeStated() {
        assertThat(parts.option("delimiter", "~").csv(PLAIN.replace(",", "~"))).isEqualTo(ROWS);
    }

    @Test
    void oneColumnKeepsOtherSeparatorsInItsValues() {
        assertThat(Reading.of("sku").csv("sku\na;b\nc|d\n")).containsExactly("a;b", "c|d");
        assertThat(Reading.of("sku").csv("sku;\na,b;\n")).containsExactly("a,b");
    }

    @Test
    void textIsTakenAsItIs() {
        assertThat(parts.csv("sku,label\nNA,NULL\n007,\" a,\"\"b\"\"\r\nc \"\n"))
                .containsExactly("NA | NULL | -", "007 |  a,\"b\"\r\nc  | -");
        assertThat(parts.option("null-value", "N/A").csv("sku,label,weight\na,N/A,N/A"))
                .containsExactly("a | ∅ | ∅");
    }

    @Test
    void aCellIsParsedForAJsonColumn() {
        assertThat(Reading.of("sku", "tags:json").csv("sku,tags\na,\"{\"\"z\"\": 1.0, \"\"a\"\": []}\"\nb,7"))
                .containsExactly("a | {\"a\":[],\"z\":1}", "b | 7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date    | ; | 02/04/2023 25/03/2023   | 2023-04-02 2023-03-25
            date    | ; | 02/04/2023 03/25/2023   | 2023-02-04 2023-03-25
            date    | ; | 02/04/2023 2023-03-25   | ! 2023-03-25
            date    | ; | 25/03/2023 03/25/2023   | 2023-03-25 !
            decimal | ; | 1.234 1234,5            | 1234 1234.5
            decimal | ; | 1.234 0.125             | 1.234 0.125
            decimal | ; | 1.234 7                 | ! 7
            decimal | ; | 1,234 1,234,567         | 1234 1234567
            decimal | , | 1.234 7                 | 1.234 7
            decimal | , | 1.234 1234,5            | 1234 1234.5
            decimal | , | 1,234 7                 | ! 7
            decimal | , | 1.5 2,5                 | 1.5 !
            integer | , | 45.000 1.000.000        | 45000 1000000
            """)
    void aColumnsValuesDecideTogether(String type, String separator, String cells, String expected) {
        var file = new StringBuilder("value" + separator + "note\n");
        Stream.of(cells.split(" ")).forEach(cell -> file.append('"' + cell + '"' + separator + "x\n"));

        assertThat(Reading.of("value:" + type).ignoringUnknown().csv(file.toString()))
                .map(row -> row.startsWith("!") ? "!" : row)
                .containsExactly(expected.split(" "));
    }

    @Test
    void theDecidingValueMayComeLast() {
        String file = "a;b\n" + "01/02/2023;1.000\n".repeat(30_000) + "13/02/2023;0,5\n";
        assertThat(Reading.of("a:date", "b:decimal").csv(file)).startsWith("2023-02-01 | 1000");
    }

    @Test
    void decimalCommasInAnotherColumnPutAPointInDoubt() {
        assertThat(Reading.of("a:decimal", "b:decimal")
                        .csv("a\tb\n1.234\t2,5\n")
                        .get(0))
                .startsWith("!1 a")
                .contains("decimalSeparator");
    }

    @Test
    void optionsSettleWhatTheValuesCannot() {
        Reading row = Reading.of("a:date", "b:decimal");
        assertThat(row.option("date-order", "mdy").csv("a\n03/05/2023")).containsExactly("2023-03-05 | -");
        assertThat(row.option("decimal-separator", ",").csv("a,b\n,1.234")).containsExactly("∅ | 1234");
    }

    @Test
    void badRowsAreReportedAndReadingGoesOn() {
        assertThat(parts.csv(PLAIN + "C,Bolt, large,1\n\nD,x,heavy\nsku,label,weight\nE,x"))
                .map(row -> row.replaceAll(":.*", ""))
                .endsWith("!3 null", "!4 weight", "!5 null", "!6 null");
    }

    @Test
    void aFaultyHeaderRefusesTheFile() {
        refused(MALFORMED_BODY, "'label' twice", () -> parts.csv("sku,label,label\n"));
        refused(MALFORMED_BODY, "'LABEL'", () -> parts.csv("sku,label,LABEL\n"));
        refused(MISSING_COLUMN, "'sku'", () -> parts.csv("label,weight\nx,1\n"));
        refused(MALFORMED_BODY, "empty", () -> parts.csv("\n"));
        refused(UNKNOWN_COLUMN, "no name", () -> parts.csv("sku,\na,b\n"));
        assertThat(refused(UNKNOWN_COLUMN, "unknown=ignore", () -> parts.csv("sku,lable,size\n"))
                        .errors())
                .map(RowError::column)
                .containsExactly("lable", "size");
    }

    @Test
    void aLeadingUnderscoreTellsControlFieldsApart() {
        Reading flags = Reading.of("id", "deleted", "_deleted:boolean");
        assertThat(flags.csv("_id,Deleted,_DELETED\n1,never,Y")).containsExactly("1 | never | true");
        assertThat(flags.csv("id,_deleted\n1,Y")).containsExactly("1 | - | true");
        assertThat(flags.csv("id,deleted\n1,Y")).containsExactly("1 | Y | -");
    }

    @Test
    void aFieldFillsEverySlotThatNamesIt() {
        var wanted = List.of(
                new FieldSpec("since", List.of("Start date"), ColumnType.TEXT, false), FieldSpec.time("start_date"));
        RowSpec shape = new RowSpec(wanted, List.of("loaded at"), RowSpec.UnknownFields.REFUSE, Reading.BERLIN);
        assertThat(parts.with(shape).csv("startDate,LoadedAt\n2023/4/2,x")).containsExactly("2023/4/2 | 2023-04-02");
    }

    @Test
    void brokenQuotesAreRefusedByRow() {
        refused(MALFORMED_BODY, "Row 3: A quote", () -> parts.csv(PLAIN + "C,\"Bolt"));
        refused(MALFORMED_BODY, "Row 3: Text follows", () -> parts.csv(PLAIN + "C,\"Bolt\" large,1\n"));
    }

    @Test
    void bytesMustBeOfTheirCharset() {
        assertThat(parts.file("a.csv", PLAIN.getBytes(UTF_16))).isEqualTo(ROWS);
        try (Upload stated = new Uploads(parts.limits(), Reading.SHORTCUTS)
                .of(
                        new ByteArrayInputStream(PLAIN.getBytes(ISO_8859_1)),
                        FileMedia.ofBody("text/csv; charset=windows-1252"),
                        ReadOptions.NONE)) {
            assertThat(parts.rows(stated)).isEqualTo(ROWS);
        }
        refused(MALFORMED_BODY, "charset", () -> parts.file("a.csv", PLAIN.getBytes(ISO_8859_1)));
        refused(MALFORMED_BODY, "charset", () -> parts.file("a.csv", "sku\na\n".getBytes(UTF_16LE)));
        byte[] late = ("sku\n" + "abcdefghi\n".repeat(20_000) + "é\n").getBytes(ISO_8859_1);
        refused(MALFORMED_BODY, "after row 19", () -> parts.file("a.csv", late));
    }

    @Test
    void gzipMustBeWhole() {
        byte[] whole = gzip(PLAIN.getBytes(UTF_8));
        assertThat(parts.file("a.csv.gz", whole)).isEqualTo(ROWS);
        refused(MALFORMED_BODY, "gzip", () -> parts.file("a.csv.gz", Arrays.copyOf(whole, whole.length - 3)));
        refused(MALFORMED_BODY, "gzip", () -> parts.file("a.csv.gz", PLAIN.getBytes(UTF_8)));
    }
}
