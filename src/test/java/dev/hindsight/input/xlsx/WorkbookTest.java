package dev.hindsight.input.xlsx;

import static dev.hindsight.input.Reading.gzip;
import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.input.xlsx.Xlsx.row;
import static dev.hindsight.input.xlsx.Xlsx.texts;
import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.UNKNOWN_COLUMN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest {

    private final Reading towns = Reading.of("id", "town");

    private static List<String> read(Reading reading, Xlsx workbook) {
        return reading.file("a.xlsx", workbook.bytes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text      |                   | <c><v>7.0</v></c>                        | 7
            text      |                   | <c><v>1.23456789012E+11</v></c>          | 123456789012
            text      | 00000             | <c s='2'><v>1067</v></c>                 | 01067
            text      | 00000;@           | <c s='2'><v>2134.0</v></c>               | 02134
            text      | 00000\\-0000      | <c s='2'><v>21340001</v></c>             | 02134-0001
            text      | 000\\-00\\-0000   | <c s='2'><v>12345678</v></c>             | 012-34-5678
            text      | 00\\.00\\.00_)    | <c s='2'><v>1234</v></c>                 | 00.12.34
            text      | "A-"0000          | <c s='2'><v>12</v></c>                   | A-0012
            text      | [&lt;=9999999]###\\-####;\\(###\\)\\ ###\\-#### | <c s='2'><v>2125551234</v></c> | (212) 555-1234
            text      | [&lt;=9999999]###\\-####;\\(###\\)\\ ###\\-#### | <c s='2'><v>5551234</v></c> | 555-1234
            text      | [Red][$-409]000-00 | <c s='2'><v>1234567</v></c>             | 12345-67
            text      | [$EUR] 0000       | <c s='2'><v>0</v></c>                    | EUR 0000
            text      | 00000             | <c s='2'><v>2134.5</v></c>               | 2134.5
            text      | #,##0             | <c s='2'><v>1500</v></c>                 | 1500
            text      | #\\ ##0 "kr"      | <c s='2'><v>1500</v></c>                 | 1500
            integer   | 00000\\-0000      | <c s='2'><v>21340001</v></c>             | 21340001
            text      | [h]:mm            | <c s='2'><v>1.5</v></c>                  | 36:00
            text      | [h]:mm:ss;@       | <c s='2'><v>1.04166666666666</v></c>     | 25:00:00
            text      | [hh]:mm           | <c s='2'><v>-0.1253530092592</v></c>     | -03:00:30.5
            text      | [mm]:ss           | <c s='2'><v>1</v></c>                    | 1440:00
            decimal   | [h]:mm            | <c s='2'><v>1.5</v></c>                  | 1.5
            integer   |                   | <c><v>434.99999999999994</v></c>         | 435
            text      |                   | <c><v>1.234567890123456E+15</v></c>      | 1234567890123456
            text      |                   | <c t='str'><f>""</f><v></v></c>          | ∅
            text      |                   | <c t='str'><f>A1</f></c>                 | !never calculated
            decimal   |                   | <c><v>5.1699999999999999</v></c>         | 5.17
            decimal   | 0.0 "days"        | <c s='2'><v>1.234</v></c>                | 1.234
            decimal   | [Red]0.00E+00     | <c s='2'><f>1+1</f><v>2</v></c>          | 2
            boolean   |                   | <c t='b'><v>0</v></c>                    | false
            date      |                   | <c s='1'><v>45010</v></c>                | 2023-03-25
            date      |                   | <c s='1'><v>1</v></c>                    | 1900-01-01
            text      | [$-407]d. mmm yy  | <c s='2'><v>45010</v></c>                | 2023-03-25
            text      | h:mm AM/PM        | <c s='2'><v>0.5</v></c>                  | 12:00
            when      |                   | <c s='1'><v>45010</v></c>                | 2023-03-25
            when      | yyyy-mm-dd hh:mm  | <c s='2'><v>45010</v></c>                | 2023-03-24T23:00:00Z
            timestamp |                   | <c s='1'><v>45010.604224537034</v></c>   | 2023-03-25T13:30:05Z
            timestamp |                   | <c t='d'><v>2023-03-25T14:30:05</v></c>  | 2023-03-25T13:30:05Z
            text      |                   | <c t='s'><v>0</v></c>                    | 東京 & co_x0041_
            date      |                   | <c><v>45010</v></c>                      | !counts days
            date      |                   | <c s='1'><v>60</v></c>                   | !calendar
            integer   |                   | <c s='1'><v>45010</v></c>                | !A date
            text      |                   | <c t='e'><f>1/0</f><v>#DIV/0!</v></c>    | !error
            text      |                   | <c><f>A1</f><v/></c>                     | !never saved
            """)
    void aCellIsWhatItsAuthorSees(String type, String format, String cell, String expected) {
        var workbook = new Xlsx()
                .format(format == null ? "General" : format)
                .strings("<si><r><t> 東京</t></r><r><t> &amp; co_x005F_x0041_</t></r><rPh><t>トウキョウ</t></rPh></si>")
                .sheet("name='A'", texts("v", "w"), row(cell, "<c><v>1</v></c>"));

        String row = read(Reading.of("v:" + type).ignoringUnknown(), workbook).get(0);

        if (expected.startsWith("!")) {
            assertThat(row).startsWith("!1 v").contains(expected.substring(1));
        } else {
            assertThat(row).isEqualTo(expected);
        }
    }

    @Test
    void daysMayCountFrom1904() {
        var workbook =
                new Xlsx().from1904().format("0").sheet("name='A'", texts("v"), row("<c s='1'><v>43548</v></c>"));
        assertThat(read(Reading.of("v:date"), workbook)).containsExactly("2023-03-25");
    }

    @Test
    void titlesAndGapsAreSkipped() {
        var workbook = new Xlsx()
                .sheet(
                        "name='A'",
                        texts("Towns"),
                        texts("", "ID", "Town"),
                        "<row r='7'><c r='B7'><v>1</v></c></row>",
                        texts("", " ", ""),
                        texts("", "2", "Oslo"));
        assertThat(read(towns, workbook)).containsExactly("1 | ∅", "2 | Oslo");
        assertThat(towns.file("a.xlsx.gz", gzip(workbook.bytes()))).hasSize(2);
    }

    @Test
    void aValueOutsideTheHeaderIsNotDroppedUnasked() {
        var workbook = new Xlsx().sheet("name='A'", texts("id"), texts("1", "check this"));
        refused(UNKNOWN_COLUMN, "no name", () -> read(towns, workbook));
        assertThat(read(towns.ignoringUnknown(), workbook)).containsExactly("1 | -");
    }

    @Test
    void theFirstVisibleSheetIsReadUnlessAnotherIsChosen() {
        var workbook = new Xlsx()
                .sheet("name='Lists' state='hidden'", texts("id"), texts("hidden"))
                .sheet("name='North'", texts("id"), texts("north"))
                .sheet("name='South'", texts("id"), texts("south"));
        assertThat(read(towns, workbook)).containsExactly("north | -");
        assertThat(read(towns.option("sheet", "south"), workbook)).containsExactly("south | -");
        assertThat(read(towns.option("sheet", "2"), workbook)).containsExactly("south | -");
        refused(INVALID_PARAMETER, "'North', 'South'", () -> read(towns.option("sheet", "East"), workbook));
    }

    @Test
    void stringsBeyondWhatMemoryHoldsAreStillFound() {
        String padding = "é".repeat(1000);
        String strings = IntStream.range(0, 10_000)
                .mapToObj(i -> "<si><t>" + i + padding + "</t></si>")
                .collect(joining());
        String shared = "<c t='s'><v>%d</v></c>";
        var workbook = new Xlsx()
                .strings(strings)
                .sheet(
                        "name='A'",
                        texts("id", "town"),
                        row(shared.formatted(9999), shared.formatted(3)),
                        row(shared.formatted(9000)));
        assertThat(read(towns, workbook))
                .containsExactly("9999" + padding + " | 3" + padding, "9000" + padding + " | ∅");
    }

    @Test
    void aDamagedWorkbookIsRefused() {
        byte[] whole = new Xlsx().sheet("name='A'", texts("id")).bytes();
        refused(MALFORMED_BODY, ".xlsx", () -> towns.file("a.xlsx", Arrays.copyOf(whole, whole.length / 2)));
        refused(MALFORMED_BODY, ".xlsx", () -> read(towns, new Xlsx().sheet("name='A'", "<row>")));
        refused(MALFORMED_BODY, ".xlsx", () -> read(towns, new Xlsx().sheet("name='A'", row("<c t='s'><v>5</v></c>"))));
    }

    @Test
    void aZeroIsNoResultWhereTheWorkbookWasLeftToCalculate() {
        String[] rows = {
            texts("id"), row("<c><f>6*7</f><v>0</v></c>"), row("<c><f>6*7</f><v>42</v></c>"), row("<c><v>0</v></c>")
        };
        List<String> read = read(towns, new Xlsx().leftToCalculate().sheet("name='A'", rows));

        assertThat(read.get(0)).contains("never calculated");
        assertThat(read.subList(1, 3)).containsExactly("42 | -", "0 | -");
        assertThat(read(towns, new Xlsx().sheet("name='A'", rows))).first().isEqualTo("0 | -");
    }

    @Test
    void aStyleWithAnAlternativeCountsOnce() {
        var workbook = new Xlsx()
                .styles("""
                        <AlternateContent xmlns='http://schemas.openxmlformats.org/markup-compatibility/2006'>
                          <Choice><xf numFmtId='14'/></Choice><Fallback><xf numFmtId='14'/></Fallback>
                        </AlternateContent><xf numFmtId='3'/><xf numFmtId='14'/>""")
                .sheet("name='A'", texts("id", "town"), row("<c s='1'><v>1500</v></c>", "<c s='2'><v>45010</v></c>"));

        assertThat(read(towns, workbook)).containsExactly("1500 | 2023-03-25");
    }

    @Test
    void aFooterIsNoData() {
        var workbook = new Xlsx()
                .sheet(
                        "name='A'",
                        texts("Towns"),
                        texts("id", "town"),
                        texts("1", "Oslo"),
                        texts(""),
                        texts("Total", "1", "row"),
                        texts("End"),
                        texts(" "));

        assertThat(read(towns.option("skip-footer", "2"), workbook)).containsExactly("1 | Oslo");
        assertThat(read(towns.option("skip-footer", "3"), workbook)).isEmpty();
        refused(MALFORMED_BODY, "skipFooter", () -> read(towns.option("skip-footer", "9"), workbook));
    }
}
