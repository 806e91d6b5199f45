package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A dimension with more corrections than its ledger reads at once. */
class LongLedgerTest {

    @Test
    void correctionsRevertsAndReloadsCountAsInAShortOne() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        for (int correction = 0; correction < 70; correction++) {
            d.post("mode=correction&effectiveAt=2024-01-01", "id,city,_valid_to", "2,Lima,9999-12-31")
                    .expect(201);
        }
        d.revert(d.load("2024-02-01", "id,city", "1,Reverted"));
        d.load("2024-03-01", "id,city", "1,Bern", "2,Corrected");
        d.load("2024-01-15", "id,city", "1,Pune");
        List<String> history = List.of(
                "1 Oslo 2024-01-01 2024-01-15",
                "1 Pune 2024-01-15 2024-03-01",
                "1 Bern 2024-03-01 9999-12-31",
                "2 Lima 2024-01-01 9999-12-31");
        assertThat(d.history()).isEqualTo(history);

        JsonNode first = reload(d, "1,Waco");
        d.revert(reload(d, "1,Riga"));
        assertThat(d.history()).containsExactly("1 Waco 2024-05-01 9999-12-31");

        d.revert(first);
        assertThat(d.history()).isEqualTo(history);
    }

    private static JsonNode reload(TestDimension d, String row) {
        return d.post("mode=reload&allowMassDelete=true&effectiveAt=2024-05-01", "id,city", row)
                .expect(201)
                .json();
    }
}
