package dev.hindsight.load.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Merges as loads: how they are read, what they report, and how they are taken back and erased. */
class MergeTest {

    @Test
    void theListNarrowsToOneMembersGroup() {
        TestDimension cities = TestDimension.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Oslo", "3,Oslo", "4,Rome", "5,Rome", "6,Graz");
        cities.merge("2024-02-01", "id,_into_id", "2,1", "3,2", "5,4");

        assertThat(Stream.of(1, 3, 4, 6)
                        .map(id -> cities.items("/merges?member=" + id).stream()
                                .map(merge -> merge.at("/key/id").asInt())
                                .toList()))
                .containsExactly(List.of(2, 3), List.of(2, 3), List.of(5), List.of());
    }

    private final TestDimension cities = TestDimension.cities();

    @Test
    void aMergeChangesNoVersionAndItsRevertGivesTheEarlierOneBack() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Bern");
        List<JsonNode> versions = cities.items("/versions");
        cities.merge("2024-02-01", "id,_into_id", "2,1");
        JsonNode second = cities.merge("2024-03-01", "id,_into_id", "2,3", "1,1", "7,3");

        assertThat(second.get("merges"))
                .isEqualTo(Api.json("{\"merged\": 2, \"unmerged\": 0, \"unchanged\": 1, \"unmatched\": 1}"));
        assertThat(second.get("feed").isNull()).isTrue();
        assertThat(cities.items("/versions")).isEqualTo(versions);
        assertThat(cities.items("/merges").get(0))
                .isEqualTo(Api.json(
                        "{\"key\": {\"id\": 2}, \"into\": {\"id\": 3}, \"survivor\": {\"id\": 3}, \"at\": \"2024-03-01\", \"loadId\": %s}"
                                .formatted(second.get("id"))));
        assertThat(latestCity(2, "")).isEqualTo("Bern");

        cities.revert(second);
        assertThat(survivors("")).containsExactly("2>1");
        assertThat(survivors("?revision=" + second.get("revision"))).containsExactly("2>3", "7>3");
        assertThat(latestCity(2, "")).isEqualTo("Oslo");
        assertThat(latestCity(2, "?revision=2")).isEqualTo("Rome");
    }

    @Test
    void theLastRowByTimeCountsAndADryRunOnlyCounts() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Bern");
        cities.merge("2024-03-01", "id,_into_id", "2,1", "3,1");
        String[] file = {"Day;Old;New", "2024-02-01;2;3", "2024-04-01;3;", "2024-04-01;3;3"};
        String query = "mode=merge&keyColumns=old&intoColumns=new&fromColumn=day";

        JsonNode counts = cities.post(query + "&dryRun=true", file).ok().get("merges");
        assertThat(counts).isEqualTo(Api.json("{\"merged\": 0, \"unmerged\": 1, \"unchanged\": 2, \"unmatched\": 0}"));
        assertThat(survivors("")).containsExactly("2>1", "3>1");
        assertThat(cities.post(query, file).expect(201).json().get("merges")).isEqualTo(counts);
        assertThat(survivors("")).containsExactly("2>1");
    }

    @Test
    void aSurvivorFollowsWhichMembersHaveRealVersionsAndNoReloadSetsAMergeAside() {
        JsonNode merge = cities.merge("2024-01-01", "id,_into_id", "1,2", "2,3");
        assertThat(survivors("")).containsExactly("1>1", "2>2");
        cities.api()
                .post("/lookups?onMissing=infer&asOf=2024-01-01", List.of(Map.of("id", 3)))
                .ok();
        cities.post("mode=reload", "id,city", "2,Rome").expect(201);
        assertThat(survivors("")).containsExactly("1>2", "2>2");

        JsonNode third = cities.load("2024-01-01", "id,city", "3,Bern");
        assertThat(survivors("")).containsExactly("1>3", "2>3");
        cities.revert(third);
        assertThat(survivors("")).containsExactly("1>2", "2>2");
        assertThat(cities.api()
                        .get("/loads/" + merge.get("id"))
                        .ok()
                        .get("status")
                        .asString())
                .isEqualTo("applied");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                      | id,_into_id/,1            | INVALID_VALUE     | never null or blank
                                      | id,_into_id/2,x           | INVALID_VALUE     | _into_id
                                      | id,_into_id/2,1/2,3       | DUPLICATE_KEY     | only one other at a time
                                      | id/2                      | MISSING_COLUMN    | intoColumns
                                      | id,new_id/2,1             | UNKNOWN_COLUMN    | new_id
                                      | id,_into_id,_valid_to/2,1,2024-06-01 | INVALID_VALUE | A merge has no end
            &fromColumn=day           | id,_into_id/2,1           | MISSING_COLUMN    | fromColumn
            &allowFuture=true         | id,_into_id,_effective_at/2,1,2999-01-01 | FUTURE_TIME | 24 hours ahead
            &intoColumns=id           | id/2                      | INVALID_PARAMETER | one field twice
            &keyColumns=a,b           | a,b,_into_id/2,2,1        | INVALID_PARAMETER | one field for each
            &feed=main                | id,_into_id/2,1           | INVALID_PARAMETER | belongs to no feed
            """)
    void aBadBatchIsRefusedAndStoresNothing(String query, String lines, ErrorCode code, String message) {
        cities.post("mode=merge&effectiveAt=2024-01-01" + Objects.toString(query, ""), lines.split("/", -1))
                .refused(code, message);
        assertThat(cities.api().get("").ok().get("revision").intValue()).isOne();
    }

    @Test
    void theSettingsOfTheDimensionsOwnFilesDoNotApplyAndItsExportLoadsAsItIs() {
        String settings =
                "'key': ['shop', 'code'], 'effectiveColumn': 'changed', 'loadDefaults': {'skipFooter': 1}, 'feeds': [{'name': 'crm'}],"
                        + " 'columns': [{'name': 'shop', 'nullable': true}, {'name': 'code', 'letterCase': 'upper'}, {'name': 'city'}]";
        TestDimension first = TestDimension.declare("shop", settings);
        TestDimension second = TestDimension.declare("shop", settings);
        first.post("mode=merge", "shop,code,_into_shop,_into_code", "web,a,,b", ",c,web,A")
                .expect(201);

        byte[] export = first.api().download("/merges?format=parquet");
        second.api()
                .type("application/vnd.apache.parquet")
                .post("/loads?mode=merge", export)
                .expect(201);
        assertThat(second.items("/merges").stream().map(merge -> merge.get("key") + " " + merge.get("into")))
                .containsExactly(
                        "{\"shop\":null,\"code\":\"C\"} {\"shop\":\"web\",\"code\":\"A\"}",
                        "{\"shop\":\"web\",\"code\":\"A\"} {\"shop\":null,\"code\":\"B\"}");
    }

    @Test
    void verifyFindsASurvivorThatWasChangedByHandAndARebuildMendsIt() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.merge("2024-02-01", "id,_into_id", "2,1");
        assertThat(cities.isConsistent()).isTrue();

        cities.execute(
                "update hindsight.merge set survivor_key = member_key where dimension_id = (select id from hindsight.dimension where name = '$name')");
        assertThat(cities.isConsistent()).isFalse();
        cities.api().post("/rebuild").ok();
        assertThat(survivors("")).containsExactly("2>1");
    }

    @Test
    void erasingOneOfAGroupNeedsAChoiceAndLeavesNoMergeThatNamesIt() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Bern", "4,Nice", "5,Pune");
        JsonNode merge = cities.post("mode=merge&maxRejects=1", "id,_into_id", "1,2", "2,3", "4,3", "x,3")
                .expect(201)
                .json();

        cities.api().post("/members/3/erase?columns=city").refused(ErrorCode.MERGED_MEMBER, "'1', '2', '4'");
        cities.api().post("/members/3/erase?withMerged=false").ok();
        assertThat(survivors("")).containsExactly("1>2");
        assertThat(survivors("?revision=" + merge.get("revision"))).isEmpty();
        assertThat(cities.items("/loads/" + merge.get("id") + "/rejects").toString())
                .doesNotContain("\"3\"");
        assertThat(cities.merge("2024-02-01", "id,_into_id", "5,3", "3,5")
                        .get("suppressed")
                        .intValue())
                .isEqualTo(2);

        assertThat(cities.api()
                        .post("/members/1/erase?withMerged=true")
                        .ok()
                        .get("versions")
                        .intValue())
                .isEqualTo(2);
        assertThat(cities.history()).containsExactly("4 Nice 2024-01-01 9999-12-31", "5 Pune 2024-01-01 9999-12-31");
        assertThat(cities.isConsistent()).isTrue();
    }

    @Test
    void rekeysLeadIntoTheRestOfTheGroup() {
        JsonNode first = cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.load("2024-03-01", "id,city", "2,Rome");
        cities.merge("2024-03-01", "id,_into_id", "1,2");
        cities.load("2024-02-01", "id,_deleted", "1,true");

        assertThat(cities.api()
                        .get("/rekeys?format=csv&sinceRevision=" + first.get("revision"))
                        .text()
                        .lines())
                .containsExactly("surrogate_key,from,to,becomes", "1,2024-02-01,2024-03-01,-1", "1,2024-03-01,,2");
    }

    private List<String> survivors(String query) {
        return cities.items("/merges" + query).stream()
                .map(merge -> merge.at("/key/id") + ">" + merge.at("/survivor/id"))
                .toList();
    }

    private String latestCity(long key, String query) {
        return cities.api()
                .get("/versions/" + key + "/latest" + query)
                .ok()
                .at("/attributes/city")
                .asString();
    }
}
