package dev.hindsight.input.csv;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In the files here, a slash ends a line. */
class TotalsTest {

    private final Reading sales = Reading.of("id", "name", "amount:decimal");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a;x;1/b;y;2/Total;;3",
                "a;x;7/TOTAL:;;7",
                "a;;1.000,5/b;;-0,25/Gesamt;;1.000,25/;;",
                "a;x;33.33/b;y;33.33/c;z;33.33/Grand total;;100",
                "a;x;500/b;y;-499/Total;Total;1",
                "a;x;23000000/b;y;97077/All regions;;23097077",
                "a;x;10/b;y;20/c;z;40/Everything;;70",
                "a;x;10/b;y;20/All stores;-;30",
                "a;x;10/b;y;20/Total (2 rows);;30",
                "a;x;10/b;y;20/Totals for March;;30",
                "a;$10;/b;$20;/Total;$30;",
                "a;x;10/b;y;20/c;z;40/Total;3 shops;70"
            })
    void aLastRowThatSumsTheOthersIsNoMember(String rows) {
        refused(INVALID_VALUE, "skipFooter=1", () -> sales.csv(file(rows)));
        int members = sales.option("skipFooter", "0").csv(file(rows)).size();
        assertThat(sales.option("skipFooter", "1").csv(file(rows))).hasSize(members - 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a;x;1/b;y;2/Total Energies;;",
                "a;x;1/b;y;2/Total Energies;;3",
                "a;;1/b;;2/c;;3",
                "a;;1000/b;;2000/c;;3000/d;;6000",
                "a;x;1/b;y;2/Total;France;3",
                "a;x;1/b;y;2/Total;;4",
                "a;x;0/b;y;0/Total;;0",
                "a;x;1/b;y;2/Total;;3/c;z;9",
                "a;x;1234/b;;1234",
                "1;Shell;/2;BP;/3;Total;",
                "1111;Oslo;/2222;Rome;/3333;Bern;",
                "EUR;;2/ALL;;2",
                "SUM-1;;2/SUM-2;;2",
                "a;x;1/b;y;2/Total;;4/c;;",
                "Total;;5"
            })
    void honestRowsAreMembers(String rows) {
        assertThat(sales.csv(file(rows))).hasSize(rows.split("/", -1).length);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Source: ERP;;", "Source: ERP", ";;/;Unaudited;"})
    void aNoteDoesNotHideTheTotalAboveIt(String note) {
        String file = file("a;x;1/b;y;2/Total;;3/" + note);

        refused(INVALID_VALUE, "skipFooter=2", () -> sales.csv(file));
        refused(
                INVALID_VALUE,
                "skipFooter=2",
                () -> sales.option("skipFooter", "1").csv(file));
        assertThat(sales.option("skipFooter", "2").csv(file)).hasSize(2);
    }

    @Test
    void aSheetsTotalIsFoundInAColumnThatIsIgnored() {
        byte[] book = new Xlsx()
                .sheet(
                        "name='a'",
                        Xlsx.texts("id", "people"),
                        Xlsx.texts("a", "1"),
                        Xlsx.texts("b", "4"),
                        Xlsx.row("<c t='inlineStr'><is><t>Total</t></is></c>", "<c><f>SUM(B2:B3)</f><v>5</v></c>"))
                .bytes();

        refused(INVALID_VALUE, "skipFooter", () -> sales.ignoringUnknown().file("a.xlsx", book));
    }

    @Test
    void rowsThatAreLeftUnparsedCountTowardsTheSum() {
        TestDimension d = TestDimension.declare("id, amount:integer", "");
        d.full("2024-01-01", "id,amount", "a,1", "b,20", "c,300", "d,4000");

        d.post("mode=full&effectiveAt=2024-01-02", "id,amount", "a,1", "b,20", "c,300", "d,4000", "Total,4321")
                .refused(INVALID_VALUE, "skipFooter");
        d.full("2024-01-02", "id,amount", "a,1", "Total,1", "b,20", "c,300", "d,4000");
    }

    private static String file(String rows) {
        return "id;name;amount\n" + rows.replace('/', '\n') + "\n";
    }
}
