package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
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
}
