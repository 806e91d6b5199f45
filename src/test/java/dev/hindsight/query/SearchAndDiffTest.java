package dev.hindsight.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchAndDiffTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"ΑΘΗΝΆΣ | 1", "istanbul | 2", "DIYARBAKIR | 3", "tr,2 | 2", "TR, 3 | 3", "gr 1 | 1"})
    void searchKnowsEveryCaseOfALetterAndAWholeKey(String text, String id) {
        TestDimension places =
                TestDimension.declare("id:integer, country, name, since:date", "'key': ['country', 'id']");
        places.load("2024-01-01", "country,id,name", "GR,1,Αθηνάς", "TR,2,İstanbul", "TR,3,Diyarbakır");

        assertThat(places.api().param("search", text).get("/versions").items())
                .map(version -> version.at("/key/id").asString())
                .containsExactly(id);
    }

    @Test
    void aSearchFindsTextInAnyColumnAndLetterCase() {
        TestDimension d = TestDimension.declare("id:integer, name, city", "'grain': 'day'");
        d.full("2024-01-01", "id,name,city", "1,Apple,Ålesund", "42,50% (a.b),", "3,axb,ΑΘΗΝΑ");
        d.full("2024-02-01", "id,name,city", "42,50% (a.b),", "3,axb,ΑΘΗΝΑ");

        assertThat(found(d, "/versions", "aPPl")).containsExactly(1);
        assertThat(found(d, "/members", "aPPl")).isEmpty();
        assertThat(found(d, "/versions", "åLESUND")).containsExactly(1);
        assertThat(found(d, "/versions", "αθηνα")).containsExactly(3);
        assertThat(found(d, "/versions", "42")).containsExactly(42);
        assertThat(found(d, "/versions", "a.b")).containsExactly(42);
        assertThat(found(d, "/versions", "% (")).containsExactly(42);
        d.api().param("search", "x".repeat(201)).get("/versions").refused(ErrorCode.INVALID_PARAMETER, "200");
    }

    @Test
    void differencesAreCountedPastOnePage() {
        TestDimension d = TestDimension.declare("id:integer, city", "'grain': 'day'");
        d.full("2024-01-01", members(0, 2500, "Oslo"));
        d.full("2024-02-01", members(3, 2505, "Bern"));

        assertThat(d.api().param("from", "2024-01-02").get("/diff/counts").ok())
                .isEqualTo(Api.json("{\"new\": 5, \"updated\": 2497, \"deleted\": 3}"));
    }

    @Test
    void anExportOfDifferencesCanHaveTheOldValues() {
        TestDimension d = TestDimension.declare("id:integer, city", "'grain': 'day'");
        d.full("2024-01-01", "id,city", "1,Oslo");
        d.full("2024-02-01", "id,city", "1,Bern", "2,Rome");

        String csv = d.api()
                .param("from", "2024-01-02")
                .param("oldValues", true)
                .accept("text/csv")
                .get("/diff")
                .text();

        assertThat(csv.lines().map(line -> line.split(",", -1)).map(cells -> cells[3] + " " + cells[cells.length - 1]))
                .containsExactly("city _before_city", "Bern Oslo", "Rome ");
    }

    private static List<Integer> found(TestDimension d, String list, String text) {
        return d.api().param("search", text).get(list).items().stream()
                .map(version -> version.at("/key/id").asInt())
                .toList();
    }

    private static String[] members(int from, int to, String city) {
        return Stream.concat(Stream.of("id,city"), IntStream.range(from, to).mapToObj(id -> id + "," + city))
                .toArray(String[]::new);
    }
}
