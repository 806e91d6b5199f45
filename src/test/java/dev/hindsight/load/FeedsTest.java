package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FeedsTest {

    private static final String REGIONS = "'feeds': [{'name': 'eu'}, {'name': 'us'}]";

    @Test
    void aReaderCanTellWhichFeedGaveEachValue() {
        TestDimension d = TestDimension.declare(
                "id:integer, city, phone:text:1, note", "'feeds': [{'name': 'crm'}, {'name': 'erp'}]");
        d.post("feed=erp&effectiveAt=2024-01-01", "id,city,phone", "1,Bern,555").expect(201);
        d.post("feed=crm&effectiveAt=2024-02-01", "id,city,phone", "1,Oslo,").expect(201);

        assertThat(d.api().get("/versions/1/feeds").ok().get("feeds"))
                .isEqualTo(Api.json("{\"city\": \"erp\", \"phone\": \"erp\"}"));
        assertThat(d.api().get("/versions/2/feeds").ok().get("feeds"))
                .isEqualTo(Api.json("{\"city\": \"crm\", \"phone\": \"erp\"}"));
        assertThat(d.items("/members/1/observations"))
                .map(said -> said.get("feed").stringValue())
                .containsExactly("erp", "crm");
    }

    @Test
    void theGuardAgainstMassDeletesCountsOnlyTheFeedsOwnMembers() {
        TestDimension d = TestDimension.declare("id:integer, city", REGIONS);
        d.post("mode=full&feed=eu&effectiveAt=2024-01-01", members(0, 1000)).expect(201);
        d.post("mode=full&feed=us&effectiveAt=2024-01-01", members(1000, 1020)).expect(201);

        d.post("mode=full&feed=us&effectiveAt=2024-01-02", members(1000, 1010))
                .refused(ErrorCode.MASS_DELETE, "10 of the 20");
        d.post("mode=full&feed=eu&effectiveAt=2024-01-02", members(0, 900)).expect(201);
    }

    @Test
    void aFeedOverridesHowItsRowsAreRead() {
        TestDimension d = TestDimension.declare(
                "id:integer, city",
                "'feeds': [{'name': 'eu', 'effectiveColumn': 'am', 'loadDefaults': {'dateOrder': 'dmy', 'sheet': 2, 'toColumn': 'x'}}, {'name': 'us'}]");

        d.post("feed=eu", "id,city,am", "1,Oslo,02/03/2024").expect(201);
        d.post("feed=us", "id,city,am", "2,Reno,02/03/2024").refused(ErrorCode.UNKNOWN_COLUMN);

        assertThat(d.history()).containsExactly("1 Oslo 2024-03-02 9999-12-31");
    }

    @Test
    void aReloadKeepsTheOtherFeedsSnapshots() {
        TestDimension d = TestDimension.declare("id:integer, city", REGIONS);
        d.post("mode=full&feed=eu&effectiveAt=2024-01-01", members(1, 2)).expect(201);
        d.post("mode=full&feed=us&effectiveAt=2024-01-02", members(2, 3)).expect(201);
        d.post("mode=reload&feed=us&effectiveAt=2024-01-03", members(2, 3)).expect(201);

        assertThat(d.items("/snapshots"))
                .map(day -> day.get("date").stringValue())
                .containsExactly("2024-01-01");
        assertThat(d.query("select snapshot_date, id from $view_snapshots")).containsExactly("2024-01-01 1");
    }

    @Test
    void aFeedWhoseLoadsAreAllRevertedCanGo() {
        TestDimension d = TestDimension.declare("id:integer, city", REGIONS);
        d.post("feed=eu&effectiveAt=2024-01-01", "id,city", "1,Oslo").expect(201);
        JsonNode load = d.post("mode=full&feed=us&effectiveAt=2023-01-01", "id,city", "1,Reno")
                .expect(201)
                .json();
        d.redefine("", "id:integer, city", "'feeds': [{'name': 'eu'}]")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "until");

        d.revert(load);
        d.redefine("", "id:integer, city", "'feeds': [{'name': 'eu'}]").ok();

        assertThat(d.isConsistent()).isTrue();
        assertThat(d.items("/loads"))
                .map(report -> report.get("feed").stringValue())
                .containsExactly("us", "eu");
        assertThat(d.items("/members/1/observations")).hasSize(2);
    }

    private static String[] members(int from, int to) {
        return Stream.concat(Stream.of("id,city"), IntStream.range(from, to).mapToObj(id -> id + ",Oslo"))
                .toArray(String[]::new);
    }
}
