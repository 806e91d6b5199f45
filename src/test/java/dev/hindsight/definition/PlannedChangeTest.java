package dev.hindsight.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A definition is applied as it was planned, or not at all. */
class PlannedChangeTest {

    private static final String OVERWRITING = "id:integer, city:text:1";

    private final TestDimension cities = TestDimension.cities();

    @Test
    void aLoadInBetweenRefusesThePlanOnlyIfTheLossHasGrown() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.load("2024-02-01", "id,city", "1,Bern");
        String asPlanned = planned(OVERWRITING);

        JsonNode moved = cities.load("2024-03-01", "id,city", "2,Graz");
        cities.redefine(asPlanned, OVERWRITING, "")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "has grown", "retire 2 surrogate keys");
        assertThat(cities.history()).hasSize(4);

        cities.revert(moved);
        cities.load("2024-03-01", "id,city", "3,Lyon");
        cities.redefine(asPlanned, OVERWRITING, "").ok();
        assertThat(cities.history()).hasSize(3);
    }

    @Test
    void aFollowersLossCountsToo() {
        TestDimension shops = TestDimension.childOf(cities, "city=up.city");
        cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.load("2024-02-01", "id,city", "1,Bern");
        String asPlanned = planned(OVERWRITING);

        shops.load("2024-01-01", "id,parent", "7,1");

        cities.redefine(asPlanned, OVERWRITING, "")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "has grown", shops.name());
        assertThat(shops.history()).hasSize(2);
    }

    @Test
    void somebodyElsesDefinitionIsNotUndone() {
        String asPlanned = planned("id:integer, city, zip");
        cities.redefine("", "id:integer, city, owner", "").ok();

        cities.redefine(asPlanned, "id:integer, city, zip", "")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "since the plan");
    }

    @Test
    void aRetentionIsRefusedOnlyIfOlderRowsCameInBetween() {
        String retention = "'retention': 'P100Y'";
        cities.load("2024-01-01", "id,city", "1,Oslo");
        String asPlanned = planned(OVERWRITING);

        JsonNode old = cities.load("1901-01-01", "id,city", "2,Rome");
        cities.redefine(asPlanned, OVERWRITING, retention).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "would forget");

        cities.revert(old);
        cities.load("2024-02-01", "id,city", "3,Graz");
        cities.redefine(asPlanned, OVERWRITING, retention).ok();
    }

    @Test
    void aDimensionThatWasDroppedIsNotMadeAgain() {
        String asPlanned = planned(OVERWRITING);
        cities.api().delete("?confirm=" + cities.name()).expect(204);

        cities.redefine(asPlanned, OVERWRITING, "").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "dropped");
    }

    private String planned(String columns) {
        JsonNode plan = cities.redefine("?dryRun=true", columns, "").ok();
        return "?allowLoss=true&plannedRevision=%s&maxLostKeys=%s"
                .formatted(plan.get("revision"), plan.get("lostKeys"));
    }
}
