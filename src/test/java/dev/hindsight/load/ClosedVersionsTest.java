package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A version that is merely closed has no copy in the past, and earlier revisions still show it open. */
class ClosedVersionsTest {
    private final TestDimension customers = TestDimension.declare("id:integer, city, phone:text:1", "");
    private final long first = revisionOf(customers.load("2024-01-01", "id,city,phone", "1,Oslo,555", "2,Lima,111"));
    private final List<JsonNode> whenOpen = versionsAt(first);

    @Test
    void anEarlierRevisionShowsItOpen() {
        Instant beforeTheMove = Instant.now();
        customers.load("2024-02-01", "id,city,phone", "1,Bern,777");

        assertThat(customers.query("select count(*) from $store_past")).containsExactly("0");
        assertThat(versionsAt(first)).isEqualTo(whenOpen);
        assertThat(customers.query(
                        "select city, phone, valid_to, row_updated_at from $view_history_known_at('%s') where id = 1"
                                .formatted(beforeTheMove)))
                .containsExactly("Oslo 555 9999-12-31 null");
    }

    @Test
    void aFactAfterItsEndFindsItAtAnEarlierRevision() {
        // With many versions for each fact, a lookup probes the index.
        for (int day = 10; day < 20; day++) {
            customers.load("2024-02-" + day, "id,city", "1,City " + day);
        }

        assertThat(cityOfAFactInMarch("&revision=" + first)).isEqualTo("Oslo");
        assertThat(cityOfAFactInMarch("&revision=" + (first + 3))).isEqualTo("City 12");
        assertThat(cityOfAFactInMarch("")).isEqualTo("City 19");
    }

    @ParameterizedTest
    @CsvSource({
        "day, UTC, 0001-01-01, 0001-01-02, 0001-01-02",
        "day, UTC, 0001-01-01, 0031-02-01, 0031-02-01",
        "microsecond, Asia/Tokyo, 0001-01-01T00:00:00, 0001-01-01T00:00:00.000001+09:00, 0000-12-31T15:00:00.000001Z",
        "microsecond, UTC, 0001-01-01T00:00:00, 2024-02-29T23:59:59.999999, 2024-02-29T23:59:59.999999Z"
    })
    void anEndIsExactInAnyYear(String grain, String zone, String start, String end, String shownEnd) {
        TestDimension cities =
                TestDimension.declare("id:integer, city", "'grain': '%s', 'timeZone': '%s'".formatted(grain, zone));
        cities.post("", "id,city,_effective_at", "1,Oslo," + start).expect(201);
        cities.post("", "id,city,_effective_at", "1,Bern," + end).expect(201);

        assertThat(cities.items("/versions").get(0).get("validTo").stringValue())
                .isEqualTo(shownEnd);
        assertThat(cities.isConsistent()).isTrue();
    }

    @Test
    void theChangeFeedListsItsEnd() {
        long moved = revisionOf(customers.load("2024-02-01", "id,city", "1,Bern"));

        assertThat(customers.items("/changes?sinceRevision=" + first)).hasSize(2);
        assertThat(customers.items("/changes?sinceRevision=" + moved)).isEmpty();
    }

    @Test
    void bothOfItsStatesOutlastARevert() {
        JsonNode move = customers.load("2024-02-01", "id,city", "1,Bern");
        List<JsonNode> whenClosed = versionsAt(revisionOf(move));

        customers.revert(move);

        assertThat(versionsAt(first)).isEqualTo(whenOpen);
        assertThat(versionsAt(revisionOf(move))).isEqualTo(whenClosed);
        assertThat(customers.query("select city, valid_to from $view where id = 1"))
                .containsExactly("Oslo 9999-12-31");
    }

    @Test
    void bothOutlastTheMoveOfAnOverwriteIntoItsRow() {
        long moved = revisionOf(customers.load("2024-02-01", "id,city", "1,Bern"));
        List<JsonNode> whenClosed = versionsAt(moved);
        customers.load("2024-03-01", "id,phone", "1,777");

        customers.redefine("?allowLoss=true", "id:integer, city, phone", "").ok();

        assertThat(versionsAt(first)).isEqualTo(whenOpen);
        assertThat(versionsAt(moved)).isEqualTo(whenClosed);
    }

    private static long revisionOf(JsonNode report) {
        return report.get("revision").longValue();
    }

    private List<JsonNode> versionsAt(long revision) {
        return customers.items("/versions?revision=" + revision);
    }

    private String cityOfAFactInMarch(String options) {
        String answer = customers
                .api()
                .type("text/csv")
                .accept("text/csv")
                .post("/lookups?asOfColumn=day&include=city" + options, "id,day\n1,2024-03-15\n")
                .expect(200)
                .text();
        return answer.substring(answer.lastIndexOf(',') + 1).strip();
    }
}
