package dev.hindsight.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LookupTest {

    private static TestDimension moves() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-02", "id,city", "1,Oslo");
        d.load("2024-01-04", "id,city", "1,=Bern");
        return d;
    }

    private static List<String> csv(TestDimension d, String query, String... lines) {
        return d.api()
                .type("text/csv")
                .accept("text/csv")
                .post("/lookups?" + query, String.join("\n", lines) + "\n")
                .expect(200)
                .text()
                .lines()
                .toList();
    }

    @Test
    void cellsComeBackUntouchedAndABlankIsAMiss() {
        assertThat(csv(
                        moves(),
                        "asOfColumn=sold&include=city&onMissing=unknown",
                        "id,sold,note",
                        "1,2024-01-03,=1+1",
                        ",,",
                        "1,,x",
                        "01,2024-01-04, y "))
                .containsExactly(
                        "id,sold,note,surrogate_key,city",
                        "1,2024-01-03,=1+1,1,Oslo",
                        ",,,-1,",
                        "1,,x,-1,",
                        "01,2024-01-04, y ,2,'=Bern");
    }

    @Test
    void manyFactsAnswerInOrder() {
        List<Map<String, Object>> facts = IntStream.range(0, 45_000)
                .mapToObj(number -> Map.<String, Object>of("id", 1, "_as_of", "2024-01-0" + (1 + number % 4)))
                .toList();

        List<JsonNode> items = moves().api().post("/lookups", facts).items();

        List<String> cycle = List.of("null", "1", "1", "2");
        assertThat(items.stream()
                        .map(item -> item.get("surrogateKey").toString())
                        .toList())
                .isEqualTo(IntStream.range(0, facts.size())
                        .mapToObj(number -> cycle.get(number % 4))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 400})
    void aLongHistoryAnswersAtEveryRevision(int repeats) {
        TestDimension d = TestDimension.cities();
        LocalDate first = LocalDate.of(2024, 1, 1);
        Stream<String> days = IntStream.range(0, 50).mapToObj(day -> "1,city " + day + "," + first.plusDays(2L * day));
        d.load(
                "2024-01-01",
                Stream.concat(Stream.of("id,city,_effective_at"), days).toArray(String[]::new));
        d.load("2024-01-04", "id,_deleted", "1,true");
        List<Map<String, Object>> facts =
                Collections.nCopies(repeats, List.of("2023-12-31", "2024-01-03", "2024-01-04", "2025-01-01")).stream()
                        .flatMap(List::stream)
                        .map(day -> Map.<String, Object>of("id", 1, "_as_of", day))
                        .toList();

        Map.of(2, "null 2 2 50", 3, "null 2 null 50")
                .forEach((revision, keys) -> assertThat(
                                d.api().post("/lookups?revision=" + revision, facts).items().stream()
                                        .map(item -> item.get("surrogateKey").toString())
                                        .collect(Collectors.joining(" ")))
                        .isEqualTo(String.join(" ", Collections.nCopies(repeats, keys))));
    }

    @Test
    void anOldRevisionGivesItsOwnKeys() {
        JsonNode answer = moves().api()
                .post("/lookups?asOf=now&revision=2&include=city", "[{\"id\": 1}]")
                .ok();

        assertThat(answer)
                .isEqualTo(Api.json(
                        "{\"revision\": 2, \"items\": [{\"surrogateKey\": 1, \"attributes\": {\"city\": \"Oslo\"}}]}"));
    }

    @Test
    void onlyAMemberWithoutRealVersionsIsInferred() {
        TestDimension d = moves();
        d.api().post("/members/7/erase?evenIfUnknown=true").expect(200);

        assertThat(csv(
                        d,
                        "onMissing=infer",
                        "id,_as_of",
                        "9,2024-01-05",
                        "1,2024-01-01",
                        "7,2024-01-05",
                        "9,2024-01-03",
                        "8,"))
                .endsWith("9,2024-01-05,3", "1,2024-01-01,-1", "7,2024-01-05,-1", "9,2024-01-03,3", "8,,-1");
        assertThat(csv(d, "onMissing=infer", "id,_as_of", "9,2024-01-01")).endsWith("9,2024-01-01,3");
        assertThat(d.table("/members/9/versions")).containsExactly("9 null 2024-01-01 9999-12-31");
    }

    @Test
    void withoutAVersionedColumnFactsNeedNoTime() {
        TestDimension d = TestDimension.declare("id:integer, city:text:1", "");
        d.load("2024-01-01", "id,city", "1,Oslo");

        assertThat(csv(d, "onMissing=infer", "id", "1", "2")).containsExactly("id,surrogate_key", "1,1", "2,2");
    }

    @Test
    void aFactThatCannotBeReadIsRefused() {
        Api api = moves().api();

        api.post("/lookups?asOf=now", "[{\"id\": 1}, {\"id\": \"one\"}]").refused(ErrorCode.INVALID_VALUE, "Row 2");
        api.post("/lookups?asOf=now", "[{\"customer\": 1}]").refused(ErrorCode.MISSING_COLUMN, "id");
        api.post("/lookups?asOfColumn=sold", "[{\"id\": 1}]").refused(ErrorCode.MISSING_TIME, "sold");
    }
}
