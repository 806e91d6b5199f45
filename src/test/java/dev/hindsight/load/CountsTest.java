package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Counts that say what happened, where the plain ones would mislead. */
class CountsTest {

    @Test
    void aRedefinitionCountsTheMembersThatItLeavesAlone() {
        TestDimension cities = TestDimension.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,ROME");

        assertThat(counts(
                        cities.redefine("?dryRun=true", "id:integer, city, size", "")
                                .ok(),
                        "members"))
                .isEqualTo("0 0 0 2");
        cities.load("2024-02-01", "id,_deleted", "2,true");
        assertThat(counts(
                        cities.redefine("", "id:integer, city", "'onDelete': 'flag'")
                                .ok(),
                        "members"))
                .isEqualTo("0 1 0 1");
    }

    @Test
    void theFirstExtractIsCountedAgainstTheImport() {
        TestDimension cities = TestDimension.cities();
        cities.post("mode=import", "id,city,valid_from", "1,Oslo,2024-01-01", "2,Rome,2024-01-01", "3,Bonn,2024-01-01")
                .expect(201);

        for (int run = 0; run < 2; run++) {
            assertThat(counts(cities.full("2024-02-01", "id,city", "1,Oslo", "2,Bern", "4,Riga"), "sincePrevious"))
                    .isEqualTo("1 1 1 1");
        }
    }

    @Test
    void aMemberWhoseRowWasRejectedIsNotNewTheNightAfter() {
        TestDimension sizes = TestDimension.declare("id:integer, size:integer", "");
        sizes.full("2024-01-01", "id,size", "1,5", "2,7");
        sizes.post("mode=full&effectiveAt=2024-01-02&maxRejects=1", "id,size", "1,five", "2,7")
                .expect(201);

        assertThat(counts(sizes.full("2024-01-03", "id,size", "1,5", "2,7"), "sincePrevious"))
                .isEqualTo("0 0 0 2");
    }

    @Test
    void anEnrichingFeedCountsTheKeysThatMatchNobodyEveryNight() {
        TestDimension cities =
                TestDimension.declare("id, city", "'feeds': [{'name': 'main'}, {'name': 'erp', 'enriches': true}]");
        assertThat(cities.load("2024-01-01", "id,city", "1,Oslo").has("unmatched"))
                .isFalse();

        for (String day : List.of("2024-01-02", "2024-01-03")) {
            JsonNode report = cities.post(
                            "feed=erp&mode=full&effectiveAt=" + day, "id,city", "1,Oslo", "002,Rome", "003,Bern")
                    .expect(201)
                    .json();
            assertThat(report.get("unmatched").intValue()).isEqualTo(2);
        }
    }

    /** New, updated, deleted and unchanged. */
    private static String counts(JsonNode answer, String field) {
        return Stream.of("new", "updated", "deleted", "unchanged")
                .map(count -> answer.get(field).get(count).toString())
                .collect(Collectors.joining(" "));
    }
}
