package dev.hindsight.maintenance.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ErasingManyTest {

    private final TestDimension d = TestDimension.cities();

    static Reply erase(TestDimension dimension, String query, String... lines) {
        return dimension.api().type("text/csv").post("/erasures?" + query, String.join("\n", lines) + "\n");
    }

    /** A receipt as {@code members unknown versions revision}. */
    private static String counts(Reply reply) {
        JsonNode receipt = reply.ok();
        return Stream.of("members", "unknown", "versions", "revision")
                .map(name -> receipt.get(name).toString())
                .collect(Collectors.joining(" "));
    }

    private static List<String> members(TestDimension dimension) {
        return dimension.query("select distinct id from $view order by id");
    }

    private List<String> hashes() {
        return d.query("""
                select key_hash from (
                    select dimension_id, key_hash from hindsight.erased_member
                    union all select dimension_id, key_hash from hindsight.erased_column
                    union all select dimension_id, key_hash from hindsight.erased_version) kept
                where key_hash is not null and dimension_id = (select id from hindsight.dimension where name = '$name')
                """);
    }

    private void loadThree() {
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Bern");
    }

    @Test
    void aListIsOneRevisionAndOneReceipt() {
        loadThree();
        d.load("2024-02-01", "id,city", "1,Waco");
        String[] list = {"note,ID", "a,2", "b,77", "c,1", "d,2", "e,77"};

        assertThat(counts(erase(d, "dryRun=true", list))).isEqualTo("2 1 3 3");
        assertThat(members(d)).hasSize(3);
        assertThat(counts(erase(d, "", list))).isEqualTo("2 1 3 4");
        assertThat(counts(erase(d, "", list))).isEqualTo("0 1 0 4");

        d.api().get("/versions/1").refused(ErrorCode.GONE);
        assertThat(d.table("/versions?revision=2")).containsExactly("3 Bern 2024-01-01 9999-12-31");
        d.load("2024-03-01", "id,city", "1,Oslo", "2,Rome", "77,Lima");
        assertThat(members(d)).containsExactly("3", "77");
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void unknownKeysAreKeptOutOnRequest() {
        assertThat(counts(erase(d, "evenIfUnknown=true", "id", "1", "2"))).isEqualTo("0 2 0 2");

        loadThree();

        assertThat(members(d)).containsExactly("3");
    }

    @Test
    void keysAreReadAsALoadReadsThem() {
        TestDimension users =
                TestDimension.declare("id", "'columns': [{'name': 'id', 'letterCase': 'lower', 'aliases': ['login']}]");
        users.load("2024-01-01", "id", "ada", "bo", "chen", "dara", "eli");

        users.api()
                .post("/erasures", "[{\"login\": \"ADA\", \"reason\": {\"of\": 1}}]")
                .ok();
        users.api()
                .type("application/x-ndjson")
                .post("/erasures?keyColumns=who", "{\"who\": \"Bo\", \"id\": \"eli\"}\n")
                .ok();
        erase(users, "header=,id&delimiter=;", "eli;chen").ok();
        users.api()
                .type("application/vnd.apache.parquet")
                .post("/erasures", users.api().download("/members?format=parquet&filter=id.eq.dara"))
                .ok();

        assertThat(members(users)).containsExactly("eli");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text/csv         | id~1~x~2             | INVALID_VALUE  | Row 2
            text/csv         | id~1~~2              | INVALID_VALUE  | blank
            text/csv         | id,city~1,Oslo~,Rome | INVALID_VALUE  | blank
            text/csv         | 1~2                  | MISSING_COLUMN | id
            application/json | [{"id": 1}, {}]      | MISSING_COLUMN | keyColumns
            application/json | [{"id": null}]       | INVALID_VALUE  | Nothing was erased
            """)
    void aBadKeyErasesNothing(String type, String body, ErrorCode code, String naming) {
        loadThree();

        d.api().type(type).post("/erasures", body.replace('~', '\n')).refused(code, naming);

        assertThat(members(d)).hasSize(3);
    }

    @Test
    void namingNobodyNeverMeansEverybody() {
        loadThree();

        assertThat(counts(erase(d, "", "id"))).isEqualTo("0 0 0 2");
        assertThat(counts(d.api().post("/erasures?keepOut=false&withMerged=true", "[]")))
                .isEqualTo("0 0 0 2");
        d.api().post("/erasures").refused(ErrorCode.INVALID_PARAMETER, "Nobody is named");
        d.api().type("text/csv").post("/erasures", "").refused(ErrorCode.INVALID_PARAMETER, "Nobody is named");
        d.api().post("/erasures?deletedBefore=").refused(ErrorCode.INVALID_PARAMETER, "deletedBefore");
        erase(d, "deletedBefore=2030-01-01", "id", "1").refused(ErrorCode.INVALID_PARAMETER, "not both");
        erase(d, "columns=", "id", "1").refused(ErrorCode.INVALID_PARAMETER, "columns");

        assertThat(members(d)).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'onDelete': 'close'", "'onDelete': 'flag'", "'grain': 'second', 'timeZone': 'Asia/Tokyo'"})
    void deletedBeforeTakesThoseThatHaveNotComeBack(String settings) {
        TestDimension some = TestDimension.declare("id:integer, city", settings);
        some.load("2024-01-01", "id,city", "1,Oslo", "2,Oslo", "3,Oslo", "4,Oslo", "5,Oslo", "6,Oslo");
        some.load("2024-02-01", "id,_deleted", "1,true", "2,true", "3,true");
        some.load("2024-02-10", "id,city", "3,Rome");
        some.load("2024-03-01", "id,_deleted", "3,true", "4,true");
        some.load("2024-04-01", "id,city", "2,Oslo");
        some.post("effectiveAt=2900-01-01&allowFuture=true", "id,_deleted", "5,true")
                .expect(201);

        some.api().post("/erasures?deletedBefore=2024-03-01").ok();
        assertThat(members(some)).containsExactly("2", "3", "4", "5", "6");
        some.api().post("/erasures?deletedBefore=2999-01-01").ok();
        assertThat(members(some)).containsExactly("2", "5", "6");
    }

    @Test
    void withoutKeepingOutNoHashStaysEvenOfEarlierErasures() {
        loadThree();
        d.api().post("/members/1/erase").ok();
        d.api().post("/members/2/erase?columns=city").ok();
        assertThat(hashes()).hasSize(3);

        assertThat(counts(erase(d, "keepOut=false", "id", "1", "2"))).startsWith("1 0 1");
        assertThat(counts(d.api().post("/members/3/erase?keepOut=false"))).startsWith("1 0 1");

        assertThat(hashes()).isEmpty();
        d.api().get("/versions/3").refused(ErrorCode.GONE);
        d.full("2024-02-01", "id,city", "1,Oslo", "2,Rome", "3,Bern");
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo 2024-02-01 9999-12-31", "2 Rome 2024-02-01 9999-12-31", "3 Bern 2024-02-01 9999-12-31");
    }

    @Test
    void theHashesGoWithTheDimension() {
        loadThree();
        erase(d, "", "id", "1", "2").ok();
        String id = d.query("select id from hindsight.dimension where name = '$name'")
                .get(0);

        d.api().delete("?confirm=" + d.name()).expect(204);

        for (String table : List.of("erased_member", "erased_version")) {
            assertThat(d.service()
                            .jdbc()
                            .sql("select key_hash from hindsight." + table + " where dimension_id = " + id)
                            .query()
                            .listOfRows())
                    .isEmpty();
        }
    }

    @Test
    void columnsGoFromEachMemberAndMayComeBack() {
        TestDimension people = TestDimension.declare("id:integer, name, size:integer", "");
        JsonNode load = people.post(
                        "effectiveAt=2024-01-01&maxRejects=2",
                        "id,name,size",
                        "1,Ada,1",
                        "2,Bo,2",
                        "3,Chen,3",
                        "4,Dara,x",
                        "5,Eli,x")
                .expect(201)
                .json();

        assertThat(counts(erase(people, "columns=name", "id", "1", "2", "4"))).isEqualTo("3 0 2 3");
        assertThat(counts(erase(people, "columns=name&keepOut=false", "id", "2", "3")))
                .isEqualTo("1 0 1 4");
        people.load("2024-02-01", "id,name", "1,Ada", "2,Bo", "3,Chen");

        assertThat(people.query("select id, name from $view order by id, valid_from"))
                .containsExactly("1 null", "2 null", "2 Bo", "3 null", "3 Chen");
        assertThat(people.items("/loads/" + load.get("id") + "/rejects").toString())
                .contains("Eli")
                .doesNotContain("Dara");
    }

    @Test
    void onlyAPartOfAGroupNeedsWithMerged() {
        d.load("2024-01-01", "id,city", "1,a", "2,b", "3,c", "4,d", "5,e", "6,f", "7,g", "8,h");
        d.merge("2024-01-02", "id,_into_id", "2,1", "4,3", "5,3", "7,6", "8,7");

        assertThat(erase(d, "", "id", "1", "2", "4")
                        .refused(ErrorCode.MERGED_MEMBER, "'3', '5'")
                        .toString())
                .doesNotContain("'2'");
        assertThat(counts(erase(d, "", "id", "1", "2"))).startsWith("2 0");
        assertThat(counts(erase(d, "withMerged=true", "id", "4", "5"))).startsWith("3 0");
        assertThat(counts(erase(d, "withMerged=false", "id", "6"))).startsWith("1 0");

        assertThat(members(d)).containsExactly("7", "8");
        assertThat(d.items("/merges"))
                .map(merge -> merge.at("/survivor/id").intValue())
                .containsExactly(7);
    }

    @Test
    void aChildLosesOnlyWhatItsOwnErasedParentsShowed() {
        TestDimension shop = TestDimension.declare("id:integer", d.asParent() + """
                , 'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'parent', 'type': 'integer'},
                              {'name': 'city', 'from': 'up.city', 'feeds': ['main']}]
                """);
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        shop.load("2024-01-01", "id,parent,city", "7,1,", "8,2,");
        JsonNode moved = shop.load("2024-02-01", "id,parent,city", "7,9,Rome");

        assertThat(erase(d, "", "id", "1", "2")
                        .ok()
                        .at("/followers/0/dimension")
                        .asString())
                .isEqualTo(shop.name());

        assertThat(shop.table("/versions?revision=" + moved.get("revision")))
                .isEqualTo(shop.history())
                .containsExactly(
                        "7 1 null 2024-01-01 2024-02-01",
                        "7 9 Rome 2024-02-01 9999-12-31",
                        "8 2 null 2024-01-01 9999-12-31");
    }

    /** The loads are of sizes that look the erased members up one batch at a time, and that read them all. */
    @Test
    void aListOfSeveralChunksLeavesNothingAndStaysOut() {
        TestDimension shop = TestDimension.childOf(d, "city=up.city");
        d.load("2024-01-01", rows("id,city", 2600, id -> id + ",c" + id));
        shop.load("2024-01-01", rows("id,parent", 2600, id -> id + "," + id));

        assertThat(counts(erase(d, "", rows("id", 2500, String::valueOf)))).isEqualTo("2500 0 2500 3");

        assertThat(shop.query("select count(city) from $view")).containsExactly("100");
        assertThat(shop.query("select count(*) from $store_past past where past::text ~ ',c[0-9]'"))
                .containsExactly("0");
        assertThat(d.load("2024-02-01", "id,city", "7,Oslo", "2550,Oslo")
                        .get("suppressed")
                        .intValue())
                .isEqualTo(1);
        assertThat(d.full("2024-03-01", rows("id,city", 2600, id -> id + ",c" + id))
                        .get("suppressed")
                        .intValue())
                .isEqualTo(2500);
        assertThat(members(d)).hasSize(100);
    }

    private static String[] rows(String header, int count, IntFunction<String> row) {
        return Stream.concat(Stream.of(header), IntStream.range(0, count).mapToObj(row))
                .toArray(String[]::new);
    }
}
