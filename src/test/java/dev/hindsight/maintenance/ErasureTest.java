package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ErasureTest {

    @Test
    void aKeyCannotChangeWhileAnErasureDependsOnIt() {
        TestDimension empty = TestDimension.declare("id, city", "");
        empty.api().post("/members/7/erase?evenIfUnknown=true").ok();

        empty.redefine("", "id:integer, city", "").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "Readmit");
        empty.redefine("", "id, city, phone", "").ok();
        assertThat(empty.api().post("/members/7/readmit").status()).isBetween(200, 204);
        empty.redefine("", "id:integer, city, phone", "").ok();
    }

    @Test
    void erasingLeavesNoTraceInAnyTable() {
        TestDimension d = TestDimension.declare("code, city, size:integer", "");
        String code = "k" + d.name();
        String city = "v" + d.name();
        d.full("2024-01-01", "code,city,size", code + "," + city + ",1", "other,Rome,1");
        d.revert(d.load("2024-01-02", "code,city", code + "," + city + " again"));
        d.post("effectiveAt=2024-01-03", "code,size", code + "," + city).expect(422);
        d.post("effectiveAt=2024-01-03", "code,size", code + ",1", code + ",2").expect(422);
        assertThat(tablesHolding(d, code)).hasSize(6);
        assertThat(tablesHolding(d, city)).hasSize(4);

        d.api().post("/members/" + code + "/erase").expect(200);
        JsonNode rerun = d.full("2024-01-01", "code,city,size", code + "," + city + ",bad", "other,Rome,1");

        assertThat(rerun.get("suppressed").longValue()).isEqualTo(1);
        assertThat(tablesHolding(d, code)).isEmpty();
        assertThat(tablesHolding(d, city)).isEmpty();
        assertThat(d.table("/versions?revision=2")).containsExactly("other Rome 1 2024-01-01 9999-12-31");
    }

    @Test
    void aRowThatCouldBeTheMembersKeepsItsPlaceAndItsReason() {
        TestDimension d = TestDimension.declare("id:integer, name, size:integer", "");
        d.load("2024-01-01", "id,name", "2,Bo");
        String[] file = {"id,name,size", ",Bo,1", "1,Ada,many"};
        JsonNode first = d.post("maxRejects=2", file).expect(201).json();

        d.api().post("/members/2/erase").ok();

        for (JsonNode load :
                List.of(first, d.post("maxRejects=2", file).expect(201).json())) {
            String path = "/loads/" + load.get("id") + "/rejects";
            assertThat(d.items(path))
                    .map(reject ->
                            reject.get("row") + " " + reject.get("fields").size() + " " + reject.at("/errors/0/line")
                                    + " " + reject.at("/errors/0/column").asString())
                    .containsExactly("1 0 2 id", "2 3 3 size");
            assertThat(d.api().get(path + "?format=csv").text())
                    .contains("Row 1, id: A key is never null", "on line 2", "1,Ada,many")
                    .doesNotContain("Bo");
        }
    }

    @Test
    void aFailureKeepsItsReason() {
        TestDimension d = TestDimension.declare("id:integer, size:integer", "");
        d.load("2024-01-01", "id,size", "2,7");
        Runnable failures = () -> {
            d.post("", "id,region", "1,west").expect(422);
            d.post("", "2,Bo", "3,Chen").expect(422);
        };
        d.post("", "id,size", "2,Bo").expect(422);
        failures.run();

        d.api().post("/members/2/erase").ok();
        failures.run();

        List<JsonNode> problems = d.items("/loads").stream()
                .limit(5)
                .map(load -> load.get("problem"))
                .toList();
        assertThat(problems.subList(0, 2)).isEqualTo(problems.subList(2, 4));
        assertThat(problems.get(0).get("detail").asString()).contains("the key's 'id'", "has …, …. Add the column");
        assertThat(problems.get(1).get("detail").asString()).startsWith("No column matches 'region'. Declare");
        assertThat(problems.get(4).at("/errors/0/column").asString()).isEqualTo("size");
        assertThat(problems.toString()).contains("on line 2").doesNotContain("Bo");
    }

    @Test
    void aReadmittedMemberStartsAfreshWithANewKey() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo");
        d.api().post("/members/1/erase").expect(200);
        d.api().post("/members/1/readmit").expect(204);

        d.full("2024-01-02", "id,city", "1,Oslo");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-02 9999-12-31");
        assertThat(d.keys()).containsExactly(2L);
        d.api().get("/versions/1").refused(ErrorCode.GONE);
    }

    @Test
    void theReceiptCountsWhatWentAndADryRunErasesNothing() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        d.load("2024-01-02", "id,city", "1,Bern");
        d.revert(d.load("2024-01-03", "id,city", "1,Rome"));
        String receipt =
                "{\"members\": %d, \"unknown\": 0, \"versions\": %d, \"observations\": %d, \"columns\": [\"id\", \"city\"], \"revision\": %d, \"followers\": [], \"pendingTargets\": []}";

        assertThat(d.api().post("/members/1/erase?dryRun=true").ok())
                .isEqualTo(Api.json(receipt.formatted(1, 2, 3, 5)));
        assertThat(d.history()).hasSize(2);
        assertThat(d.api().post("/members/1/erase").ok()).isEqualTo(Api.json(receipt.formatted(1, 2, 3, 6)));
        assertThat(d.api().post("/members/1/erase").ok()).isEqualTo(Api.json(receipt.formatted(0, 0, 0, 6)));
    }

    @Test
    void anUnknownKeyIsRefusedUnlessItIsToBeKeptOut() {
        TestDimension d = TestDimension.cities();

        d.api().post("/members/1/erase").refused(ErrorCode.NOT_FOUND, "evenIfUnknown");
        d.api().post("/members/2/erase?evenIfUnknown=true").ok();
        d.api().post("/members/3/erase?evenIfUnknown=true&columns=city").ok();
        d.full("2024-01-01", "id,city", "1,Oslo", "2,Bern", "3,Rome");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31", "3 null 2024-01-01 9999-12-31");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ",", "%20", "id", "town"})
    void aBadListOfColumnsErasesNothing(String columns) {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo");

        d.api().post("/members/1/erase?columns=" + columns).refused(ErrorCode.INVALID_PARAMETER, "columns");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31");
    }

    @Test
    void erasedValuesAreInNoTableAndStayOut() {
        TestDimension d = TestDimension.declare("id:integer, city, email:text:6, born:date, size:integer", "");
        String secret = "s" + d.name();
        String header = "id,city,email,born,size";
        d.full("2024-01-01", header, "1,Oslo," + secret + "a,1970-02-03,1", "2,Rome,other,,1");
        d.redefine("", "id:integer, city, email:text:6, born:text, size:integer", "")
                .ok();
        d.full("2024-01-02", header, "1,Oslo," + secret + "b,1970-02-03,1", "2,Rome,other,,1");
        d.revert(d.load("2024-01-03", "id,email", "1," + secret + "c"));
        List<Runnable> dirtyLoads = List.of(
                () -> d.post("effectiveAt=2024-01-04", header, "1,Oslo,%1$s,%1$s,many".formatted(secret))
                        .expect(422),
                () -> d.post("effectiveAt=2024-01-04", header, secret + ",1,Oslo,,1")
                        .expect(422),
                () -> d.post(
                                "effectiveAt=2024-01-04&maxRejects=9",
                                header,
                                "1,Oslo,%1$s,%1$s,many".formatted(secret),
                                "1,Oslo,Norway," + secret + ",,1",
                                secret + ",1,Oslo,,1",
                                "2,Rome,other,,1")
                        .expect(201));
        dirtyLoads.forEach(Runnable::run);
        List<Long> keys = d.keys();
        assertThat(tablesHolding(d, secret)).hasSize(7);

        JsonNode receipt = d.api().post("/members/1/erase?columns=email,born").ok();
        dirtyLoads.forEach(Runnable::run);
        d.full("2024-01-05", header, "1,Bern," + secret + "d,1970-02-03,1", "2,Rome,other,,1");

        assertThat(receipt.get("versions").intValue()).isEqualTo(2);
        assertThat(receipt.get("observations").intValue()).isEqualTo(3);
        assertThat(tablesHolding(d, secret)).isEmpty();
        assertThat(d.query("select 1 from $store_past past where past::text like '%1970-02-03%'"))
                .isEmpty();
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo null null 1 2024-01-01 2024-01-05",
                        "1 Bern null null 1 2024-01-05 9999-12-31",
                        "2 Rome other null 1 2024-01-01 9999-12-31");
        assertThat(keys)
                .map(key -> d.api()
                        .get("/versions/" + key)
                        .ok()
                        .at("/attributes/city")
                        .asString())
                .containsExactly("Oslo", "Oslo", "Rome");
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void aValueThatDoesNotFitAnErasedColumnIsNoFault() {
        TestDimension d = TestDimension.declare("id:integer, born:date", "");
        d.load("2024-01-01", "id,born", "1,1970-02-03");
        d.api().post("/members/1/erase?columns=born").ok();

        d.load("2024-01-02", "id,born", "1,1970-02-30");
        d.api().post("/members/1/readmit").expect(204);
        d.load("2024-01-03", "id,born", "1,1970-02-04");

        assertThat(d.history()).containsExactly("1 null 2024-01-01 2024-01-03", "1 1970-02-04 2024-01-03 9999-12-31");
    }

    @Test
    void theChangeFeedTellsCopiesToDropErasedValues() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        long copied = d.load("2024-01-02", "id,city", "1,Bern").get("revision").longValue();

        d.api().post("/members/1/erase?columns=city").ok();

        assertThat(d.items("/changes?sinceRevision=" + copied))
                .map(change -> change.get("change").asString() + " " + change.get("surrogateKey") + " "
                        + change.at("/row/attributes") + change.path("resolvesTo"))
                .containsExactly("upsert 1 {\"city\":null}", "remove 2 1");
    }

    /** As text, or as the bytes of text. */
    private static List<String> tablesHolding(TestDimension d, String text) {
        String hex = HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
        String store = d.expand("$store_");
        return d
                .query(
                        "select relnamespace::regnamespace || '.' || relname from pg_class where relkind = 'r' and relnamespace::regnamespace::text like 'hindsight%'")
                .stream()
                .filter(table -> table.startsWith("hindsight.") || table.startsWith(store))
                .filter(table -> !d.query(
                                "select 1 from %s t where t::text ~ '%s|%s' limit 1".formatted(table, text, hex))
                        .isEmpty())
                .toList();
    }
}
