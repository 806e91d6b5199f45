package dev.hindsight.input.csv;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoHeaderTest {

    private final Reading towns = Reading.of("id", "city").option("header", "id,,city");

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t", "|", "\u0001"})
    void theSeparatorIsTheOneThatFitsTheNames(String separator) {
        assertThat(towns.csv("\uFEFF1~x~Oslo\n\n2~y~\"Rome, Lazio\"\n".replace("~", separator)))
                .containsExactly("1 | Oslo", "2 | Rome, Lazio");
    }

    @Test
    void twoSeparatorsThatFitAreRefusedUnlessOneIsATab() {
        refused(MALFORMED_BODY, "delimiter", () -> towns.csv("1|a,b|c,d\n"));
        assertThat(towns.option("delimiter", "|").csv("1|a,b|c,d\n")).containsExactly("1 | c,d");
        assertThat(towns.csv("1\ta,b\tc,d\n")).containsExactly("1 | c,d");
    }

    @Test
    void footersAndMisshapenRowsAreAsEver() {
        assertThat(towns.option("skipFooter", "1").csv("1,x,Oslo\n1 row\n")).containsExactly("1 | Oslo");
        assertThat(towns.csv("1|Oslo\n").get(0)).contains("has 3 cells, but this row has 2");
        assertThat(towns.csv("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,note,city", "City,ID,Note"})
    void aHeaderOfItsOwnIsNoMember(String header) {
        refused(MALFORMED_BODY, "header of its own", () -> towns.csv(header + "\n1,x,Oslo\n"));
    }

    @Test
    void aSheetIsReadFromItsFirstRow() {
        byte[] book = new Xlsx()
                .sheet("name='a'", Xlsx.texts("1", "x", "Oslo"), Xlsx.texts("2"))
                .bytes();
        assertThat(towns.file("a.xlsx", book)).containsExactly("1 | Oslo", "2 | ∅");
    }

    @Test
    void theNamesMustSuitTheFile() {
        refused(INVALID_PARAMETER, "header is for CSV", () -> towns.file("a.json", "[]".getBytes(UTF_8)));
        refused(
                INVALID_PARAMETER,
                "each field once",
                () -> towns.option("header", "id,id").csv("1,2\n"));
    }

    @Test
    void aDefaultHoldsNightAfterNightAndCanBeSwitchedOff() {
        TestDimension d = TestDimension.declare("id:integer, city", "'loadDefaults': {'header': 'id,,city,'}");
        d.full("2024-01-01", "1|x|Oslo|", "2|x|Rome|", "3|x|Bern|");
        d.full("2024-01-02", "2|x|Rome|", "3|x|Bern|", "1|y|Oslo|");
        d.post("effectiveAt=2024-01-03&header=", "id,city", "4,Riga").expect(201);
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo 2024-01-01 9999-12-31",
                        "2 Rome 2024-01-01 9999-12-31",
                        "3 Bern 2024-01-01 9999-12-31",
                        "4 Riga 2024-01-03 9999-12-31");
    }
}
