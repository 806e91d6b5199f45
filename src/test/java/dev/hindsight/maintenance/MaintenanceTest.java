package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MaintenanceTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update $store_version set value_2 = 'Damaged' where value_2 = 'Rome'",
                "update $store_version set value_1 = 7 where value_2 = 'Rome'",
                "update $store_version set valid_to = '2024-02-01' where value_2 = 'Rome'",
                "update $store_version set valid_from = '2023-01-01' where value_2 = 'Rome'",
                "update $store_version set living_from = '2024-06-01' where value_2 = 'Rome'",
                "delete from $store_version where value_2 = 'Rome'"
            })
    void verifyNamesADamagedMemberAndRebuildMendsIt(String damage) {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        d.full("2024-01-02", "id,city", "1,Bern", "2,Rome");
        List<String> history = d.history();
        List<JsonNode> others = d.items("/members/1/versions");
        d.execute(damage);

        JsonNode found = d.api().post("/verify").ok();
        assertThat(found.get("consistent").booleanValue()).isFalse();
        assertThat(found.get("members").longValue()).isEqualTo(2);
        assertThat(found.get("mismatches").values())
                .map(member -> member.get("key").toString())
                .containsExactly("{\"id\":2}");

        d.api().post("/rebuild").ok();
        assertThat(d.history()).isEqualTo(history);
        assertThat(d.items("/members/1/versions")).isEqualTo(others);
        assertThat(d.isConsistent()).isTrue();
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

        d.api().post("/members/" + code + "/erase").expect(204);
        JsonNode rerun = d.full("2024-01-01", "code,city,size", code + "," + city + ",bad", "other,Rome,1");

        assertThat(rerun.get("suppressed").longValue()).isEqualTo(1);
        assertThat(tablesHolding(d, code)).isEmpty();
        assertThat(tablesHolding(d, city)).isEmpty();
        assertThat(d.table("/versions?revision=2")).containsExactly("other Rome 1 2024-01-01 9999-12-31");
    }

    @Test
    void aReadmittedMemberStartsAfreshWithANewKey() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Oslo");
        d.api().post("/members/1/erase").expect(204);
        d.api().post("/members/1/readmit").expect(204);

        d.full("2024-01-02", "id,city", "1,Oslo");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-02 9999-12-31");
        assertThat(d.keys()).containsExactly(2L);
        d.api().get("/versions/1").refused(ErrorCode.GONE);
    }

    /** As text, or as the bytes of text. */
    private static List<String> tablesHolding(TestDimension d, String text) {
        String hex = HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
        String store = d.expand("$store_");
        return d
                .query("select schemaname || '.' || tablename from pg_tables where schemaname like 'hindsight%'")
                .stream()
                .filter(table -> table.startsWith("hindsight.") || table.startsWith(store))
                .filter(table -> !d.query(
                                "select 1 from %s t where t::text ~ '%s|%s' limit 1".formatted(table, text, hex))
                        .isEmpty())
                .toList();
    }
}
