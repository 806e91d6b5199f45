package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Merges that are pulled from a cross-reference table. */
class MergeSourceTest {

    private static final String XREF =
            "'table': '$t', 'mode': 'merge', 'keyColumns': 'old_id', 'intoColumns': 'new_id', 'unknown': 'ignore', 'schedule': '0 0 0 1 1 *'";
    private static final String WATERMARK = ", 'watermark': {'column': 'changed'}";

    /** The settings of the members' files would misread the table: they would end the merges into 1. */
    private final Pulled cities = Pulled.declare(
            Pulled.CITIES
                    + ", 'effectiveColumn': 'changed', 'deletedColumn': 'synced', 'deletedValues': ['0'], 'loadDefaults': {'nullValue': '1'}");

    private void crossReference(Origin origin, String more) {
        cities.sql(
                origin,
                "create table $t (old_id int primary key, new_id varchar(9), changed date, synced int default 0)",
                "insert into $t values (2, '1', '2024-02-01', 0), (3, '1', '2024-03-01', 0)");
        cities.source(origin.id(), XREF + more).expect(201);
    }

    static Stream<Arguments> selections() {
        return Stream.of(Origin.values())
                .flatMap(origin -> Stream.of(
                                "",
                                ", 'fromColumn': 'changed'",
                                ", 'businessDateOffset': -1",
                                WATERMARK,
                                WATERMARK + ", 'fromColumn': 'changed'",
                                ", 'syncFlag': {'column': 'synced', 'pending': 0, 'done': 1}")
                        .map(more -> Arguments.of(origin, more)));
    }

    @ParameterizedTest
    @MethodSource("selections")
    void aScheduleMakesALoadOnlyWhenTheTableHasChanged(Origin origin, String more) {
        crossReference(origin, more);

        assertThat(cities.poll().path("status").asString()).isEqualTo("applied");
        assertThat(merges()).containsExactly("2>1", "3>1");
        assertThat(cities.poll().path("status").asString()).isEqualTo("unchanged");

        cities.sql(origin, "update $t set new_id = null, changed = '2024-04-01', synced = 0 where old_id = 2");
        JsonNode lastRun = cities.poll();

        JsonNode load = cities.api().get("/loads/" + lastRun.get("loadId")).ok();
        assertThat(load.get("feed").isNull()).isTrue();
        assertThat(load.at("/merges/unmerged").intValue()).isOne();
        assertThat(merges()).containsExactly("3>1");
        assertThat(cities.loads()).hasSize(2);
    }

    @Test
    void aPollTakesAMergeThatIsMadeAgainSinceItDecidesACircle() {
        upload("effectiveAt=2024-01-01", "id,city\n1,Oslo\n2,Rome\n");
        cities.sql(
                Origin.POSTGRES,
                "create table $t (id int, _into_id int, _effective_at date)",
                "insert into $t values (1, 2, '2024-01-01'), (2, 1, '2024-02-01')");
        cities.query("postgres", "select * from $t", Map.of("mode", "merge", "schedule", "0 0 0 1 1 *"))
                .expect(201);
        cities.poll();

        cities.sql(Origin.POSTGRES, "insert into $t values (1, 2, '2024-03-01')");
        cities.poll();

        assertThat(cities.api().get("/merges").items().get(0).at("/survivor/id").intValue())
                .isEqualTo(2);
    }

    @Test
    void aRunNamesOtherFieldsAndASourceOfMembersTakesNone() {
        crossReference(Origin.POSTGRES, "");

        cities.run("?keyColumns=new_id&intoColumns=old_id").refused(ErrorCode.DUPLICATE_KEY, "fromColumn");
        cities.run("?unknown=refuse").refused(ErrorCode.UNKNOWN_COLUMN, "'changed'", "intoColumns");
        cities.source("postgres", "'table': '$t', 'intoColumns': 'new_id'")
                .refused(ErrorCode.INVALID_DEFINITION, "mode=merge");
        cities.source("postgres", "'table': '$t', 'mode': 'merge', 'keyColumns': 'a,b'")
                .refused(ErrorCode.INVALID_DEFINITION, "keyColumns");
    }

    @Test
    void aReloadLeavesTheWatermarkAndTheGuardAndARowThatIsReadAgainUndoesNoUpload() {
        crossReference(Origin.POSTGRES, WATERMARK);
        cities.run("?businessDate=2024-05-02").expect(201);
        upload("mode=merge&effectiveAt=2024-05-03", "id,_into_id\n3,\n");
        upload("mode=reload&effectiveAt=2024-01-01", "id,city\n2,Rome\n");

        cities.run("?businessDate=2024-05-01").refused(ErrorCode.PAST_UNREADABLE);
        assertThat(cities.pull().get("rows").intValue()).isOne();
        assertThat(merges()).containsExactly("2>1");
    }

    @Test
    void aTableThatWasReadForItsMembersIsReadAnewForItsMerges() {
        Pulled shops = Pulled.declare(Pulled.CITIES);
        shops.sql(
                Origin.POSTGRES,
                "create table $t (id int, city text, joined int, changed date)",
                "insert into $t values (1, 'Oslo', 2, '2024-01-01'), (2, 'Rome', null, '2024-02-01')");
        String table = "'table': '$t', 'unknown': 'ignore'" + WATERMARK;
        shops.source("postgres", table).expect(201);
        shops.run("?businessDate=2024-05-02").expect(201);

        shops.source("postgres", table + ", 'mode': 'merge', 'intoColumns': 'joined'")
                .expect(200);

        assertThat(shops.run("?businessDate=2024-05-01")
                        .expect(201)
                        .json()
                        .at("/merges/merged")
                        .intValue())
                .isOne();
    }

    @Test
    void itsFeedCanBeRemovedAndTheMergesStay() {
        String definition = "{'key': ['id'], " + Pulled.CITIES + ", 'feeds': [{'name': 'main'}%s]}";
        cities.api()
                .put("", definition.formatted(", {'name': 'xref'}").replace('\'', '"'))
                .ok();
        cities.api()
                .put(
                        "/source?feed=xref",
                        Map.of("connection", "postgres", "mode", "merge", "query", "select 2 as id, 1 as _into_id"))
                .expect(201);
        JsonNode load = cities.run("?feed=xref").expect(201).json();

        cities.api().put("", definition.formatted("").replace('\'', '"')).ok();

        assertThat(merges()).containsExactly("2>1");
        cities.revert(load);
        assertThat(merges()).isEmpty();
    }

    @Test
    void aWatermarkKeepsNothingOfAMergeIntoAnErasedMember() {
        crossReference(Origin.POSTGRES, ", 'watermark': {'column': 'changed', 'lookback': 'P90D'}");
        cities.sql(Origin.POSTGRES, "update $t set new_id = '7' where old_id = 2");
        JsonNode first = cities.pull();
        List<String> before = reached(first);

        cities.api().post("/members/1/erase?withMerged=false").ok();
        JsonNode second = cities.pull();

        assertThat(second.get("suppressed").intValue()).isOne();
        assertThat(reached(second)).isEqualTo(reached(first)).isNotEqualTo(before);
        assertThat(merges()).containsExactly("2>7");
    }

    private static List<String> reached(JsonNode load) {
        return Services.PATIENT
                .jdbc()
                .sql("select reached from hindsight.watermark where load_id = ?")
                .param(load.get("id").longValue())
                .query(String.class)
                .list();
    }

    private void upload(String query, String csv) {
        cities.api()
                .type("text/csv")
                .post("/loads?nullValue=none&" + query, csv)
                .expect(201);
    }

    private List<String> merges() {
        return cities.api().get("/merges").items().stream()
                .map(merge -> merge.at("/key/id") + ">" + merge.at("/into/id"))
                .toList();
    }
}
