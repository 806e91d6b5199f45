package dev.hindsight.input.csv;

import static dev.hindsight.input.Reading.gzip;
import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_VALUE;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.input.spec.ConventionMemory.Decision;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bare quotes, footers, gzip members and our own exports. */
class CsvShapesTest {

    private final Reading towns = Reading.of("id:integer", "town");

    @Test
    void aQuoteMayBeAnOrdinaryCharacter() {
        String csv = "id;town\n1;\"Sun\" Valley\n2; \"Open \n3;\"😀\"\n4;𐀀\n";

        assertThat(towns.option("quote", "none").csv(csv))
                .containsExactly("1 | \"Sun\" Valley", "2 | \"Open", "3 | \"😀\"", "4 | 𐀀");
        assertThat(refused(MALFORMED_BODY, "quote=none", () -> towns.csv(csv)).detail())
                .contains("line 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Total,1,row\nEnd",
                "\n,\nSource: us\n\nEnd\n\n,\n",
                "\"A note\nof two lines\"\nEnd\n",
                "\"Unpaired\n\nEnd\n",
                "End\n\"Paired\" but early\n",
                "id,town\nid,town\n"
            })
    void aFooterIsAnyLastRows(String footer) {
        assertThat(towns.option("skip-footer", "2").csv("Towns\nid,town\n1,\"Os\nlo\"\n" + footer))
                .containsExactly("1 | Os\nlo");
    }

    @Test
    void aFooterHidesNoFaultOfTheData() {
        Reading footed = towns.option("skip-footer", "1");

        refused(MALFORMED_BODY, "never closed", () -> footed.csv("id,town\n1,\"Oslo\n2,Bern\nEnd\n"));
        refused(MALFORMED_BODY, "skipFooter", () -> footed.csv("id,town\n"));
        assertThat(footed.csv("id,town\nEnd\n")).isEmpty();
        assertThat(towns.csv("id,town\n1,Oslo\nEnd\n")).last().asString().contains("skipFooter");
    }

    @Test
    void aFooterDecidesNoConvention() {
        Reading dates = Reading.of("id", "since:date").option("skip-footer", "1");

        assertThat(dates.csv("id,since\n1,02/04/2023\nWritten,25/03/2023\n"))
                .singleElement()
                .asString()
                .contains("dateOrder");
    }

    @Test
    void gzipThatIsCutAnywhereInAMemberIsRefused() throws IOException {
        var members = new ByteArrayOutputStream();
        members.write(gzip("id,town\n1,Oslo\n".getBytes(UTF_8)));
        int first = members.size();
        members.write(gzip("2,Rome\n".getBytes(UTF_8)));

        assertThat(towns.file("a.csv.gz", members.toByteArray())).containsExactly("1 | Oslo", "2 | Rome");
        for (int length = 0; length < members.size(); length++) {
            byte[] cut = Arrays.copyOf(members.toByteArray(), length);
            if (length != first) {
                refused(MALFORMED_BODY, "gzip", () -> towns.file("a.csv.gz", cut));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"id\",\"town\"\n\"1\",\"Oslo, N\"\n",
                "\"id\";\"town\"\n1;\"Oslo\"\n",
                "\"id\",\"town\"\n\"1\",\"5\" Road\"\n",
                "id,town\n\"1\",\"Os\nlo\"\n\"2\",\n"
            })
    void quotesAroundEveryCellAreNoOrdinaryCharacters(String csv) {
        refused(
                MALFORMED_BODY,
                "quote=double",
                () -> towns.option("quote", "none").csv(csv));
    }

    @Test
    void someQuotedValuesDoNotMakeAQuotedFile() {
        Reading bare = towns.option("quote", "none");
        assertThat(bare.csv("id,town\n1,\"Oslo\"\n")).containsExactly("1 | \"Oslo\"");
        assertThat(bare.csv("\"id\",\"town\"\n1,5\" Road\n")).containsExactly("1 | 5\" Road");
        refused(
                MALFORMED_BODY,
                "quote=double",
                () -> bare.option("header", "id,town").csv("\"1\",\"Oslo\"\n"));
    }

    @Test
    void aDecimalCommaFarDownCastsDoubtOnAPresumedPoint() {
        Reading weights = Reading.of("id", "price:decimal", "kg:decimal");
        String top = "id|price|kg\na|1.234|1\n" + "b|1|1\n".repeat(10_000);

        refused(INVALID_VALUE, "decimalSeparator", () -> weights.csv(top + "c|1|2,5\n"));
        assertThat(weights.csv(top + "c|2.5|2,5\n")).startsWith("a | 1.234 | 1");
    }

    @Test
    void aSourcesTextIsReadAsItsFeedDecided() {
        Reading prices = Reading.of("id", "price:decimal");
        var comma = new ConventionMemory.Decision("COMMA", true);
        List<ConventionMemory.Decision> told = new ArrayList<>();
        RowSpec remembering = prices.shape().remembering(position -> new ConventionMemory() {
            @Override
            public Optional<Decision> earlier() {
                return Optional.of(comma);
            }

            @Override
            public void remember(Decision decision) {
                told.add(decision);
            }
        });

        InputRow row = new NativeRows(prices.limits())
                .start(remembering, List.of("id", "price"), ReadOptions.NONE)
                .row(1, new Object[] {"a", "1.234"});

        assertThat(prices.shown(row)).isEqualTo("a | 1234");
        assertThat(told).containsExactly(comma);
    }
}
