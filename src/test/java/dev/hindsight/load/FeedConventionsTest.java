package dev.hindsight.load;

import static dev.hindsight.model.problem.ErrorCode.INVALID_VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** An unchanged line keeps its meaning, whatever stands beside it on a later night. */
class FeedConventionsTest {

    private final TestDimension d = TestDimension.declare("id:integer, price:decimal", "");
    private int day;

    @Test
    void aNumberIsReadAsEarlierFilesDecided() {
        night("", "1.234", "2,5", "5.678").expect(201);
        night("", "1.234", "3", "5.678").expect(201);
        night("", "1.234", "3", "5.678").expect(201);
        d.api()
                .type("application/json")
                .post("/loads", "{\"id\": 2, \"price\": \"2.345\"}")
                .expect(201);

        assertThat(prices()).containsExactly("1234", "2.5", "3", "2345", "5678");
    }

    @Test
    void soIsADateAndARowsOwnTime() {
        TestDimension dates = TestDimension.declare("id:integer, born:date", "'effectiveColumn': 'on'");
        dates.post("", "id,born,on", "1,25/03/2020,01/31/2024").expect(201);
        dates.post("", "id,born,on", "2,03/04/2020,03/04/2024").expect(201);

        assertThat(dates.history()).contains("2 2020-04-03 2024-03-04 9999-12-31");
        dates.post("", "id,born,on", "3,03/25/2020,2024-05-01").refused(INVALID_VALUE, "earlier loads", "dateOrder");
    }

    @Test
    void aPresumedPointIsNotSilentlyTakenBack() {
        night("", "1.234", "3").expect(201);

        night("", "1.234", "2,5").refused(INVALID_VALUE, "earlier loads", "decimalSeparator");
        night("&maxRejects=5", "2,5", "1.234").refused(INVALID_VALUE, "earlier loads");
        assertThat(prices()).containsExactly("1.234", "3");
    }

    @Test
    void anOptionChangesItForLaterFilesToo() {
        night("", "1.234", "2,5").expect(201);
        night("&decimalSeparator=.", "1.234", "3").expect(201);
        night("", "1.234", "2.5").expect(201);

        assertThat(prices()).containsExactly("1234", "1.234", "2.5", "3", "2.5");
    }

    @Test
    void itMayChangeWhileNoValueHasTwoMeanings() {
        night("", "2,5").expect(201);
        night("", "1.234", "2.5").refused(INVALID_VALUE, "earlier loads");
        night("", "2.5", "1.234").refused(INVALID_VALUE, "earlier loads");
        night("", "2.5").expect(201);
        night("", "1.234").expect(201);

        assertThat(prices()).containsExactly("2.5", "1.234");
    }

    @Test
    void itOutlastsARenameAndFilesThatDoNotTell() {
        night("", "2,5").expect(201);
        night("", "3").expect(201);
        d.redefine("", "id:integer, price>cost:decimal", "").expect(200);
        d.load("2024-02-01", "id,cost", "1,1.234");

        assertThat(d.history()).last().asString().startsWith("1 1234 ");
    }

    @Test
    void aSearchThatFindsNoDecisionIsNotRepeated() {
        TestDimension dates = TestDimension.declare("id:integer, born:date", "");
        for (int night = 0; night < 2; night++) {
            dates.post("maxRejects=1", "id,born", "1,03/04/2020", "2,2020-01-01")
                    .expect(201);
        }
        assertThat(dates.query("""
                select count(*) from hindsight.load l join hindsight.dimension d on d.id = l.dimension_id
                where d.name = '%s' and l.details -> 'conventions' <> '{}'
                """.formatted(dates.name()))).containsExactly("2");

        dates.post("", "id,born", "1,25/04/2020").expect(201);
        dates.post("", "id,born", "3,03/04/2020").expect(201);
    }

    @Test
    void aRevertedLoadNoLongerCounts() {
        JsonNode stray = night("", "2,5").expect(201).json();
        night("", "3").expect(201);
        d.revert(stray);
        night("", "1.234").expect(201);

        assertThat(prices()).containsExactly("3", "1.234");
    }

    @Test
    void aLoadThatLeftItsRowsUnparsedCountsByItself() {
        JsonNode first = night("", "1", "2,5", "1.234").expect(201).json();
        night("", "1", "2,5", "1.234").expect(201);
        d.revert(first);
        night("", "1", "3", "1.234").expect(201);

        assertThat(prices()).containsExactly("1", "2.5", "3", "1234");
    }

    @Test
    void otherColumnsCastDoubt() {
        TestDimension two = TestDimension.declare("id:integer, price:decimal, kg:decimal", "");
        two.load("2024-01-01", "id|price|kg", "1|2,5|1");
        two.post("", "id|price|kg", "1|3|1.234").refused(INVALID_VALUE, "decimalSeparator");

        two.load("2024-01-02", "id|price|kg", "1|2,5|1,5");
        two.post("", "id|price|kg", "1|2.5|1.234").refused(INVALID_VALUE, "decimalSeparator");
    }

    @Test
    void anExportNeitherAsksNorTells() {
        night("", "1,234", "2,5").expect(201);
        d.post("unknown=ignore", d.api().get("/members?format=csv").text()).expect(201);
        night("", "1,234", "3").expect(201);

        assertThat(prices()).containsExactly("1.234", "2.5", "3", "2.5");
    }

    private Reply night(String query, String... prices) {
        List<String> lines = new ArrayList<>(List.of("id\tprice"));
        for (String price : prices) {
            lines.add(lines.size() + "\t" + price);
        }
        return d.post(
                "mode=full&allowMassDelete=true&effectiveAt=2024-01-1" + day++ + query, lines.toArray(String[]::new));
    }

    private List<String> prices() {
        return d.history().stream().map(version -> version.split(" ", -1)[1]).toList();
    }
}
