package dev.hindsight.query.onemember;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@link OneMemberRead} remembers a dimension from its first read, and must notice whatever has happened since. */
class RepeatedMemberReadsTest {

    private static final String COLUMNS = "id:integer, city, phone:text:1";
    private static final String MEMBER = "/members/1?asOf=2024-01-15";

    private final TestDimension dimension = TestDimension.declare(COLUMNS, "");

    @BeforeEach
    void loadAndRead() {
        dimension.load("2024-01-01", "id,city,phone", "1,Oslo,555");
        dimension.load("2024-02-01", "id,city,phone", "1,Bern,777");
        read(MEMBER);
    }

    @Test
    void aLaterLoadShows() {
        dimension.load("2024-03-01", "id,city,phone", "1,Rome,111");

        assertThat(attributes(MEMBER)).isEqualTo("{city:Oslo,phone:111}");
    }

    @Test
    void itAnswersAsThePlainWayDoes() {
        assertThat(read(MEMBER)).isEqualTo(read(MEMBER + "&revision=3"));
        assertThat(read("/members/1")).isEqualTo(read("/members/1?revision=3"));
        assertThat(attributes(MEMBER + "&revision=2")).isEqualTo("{city:Oslo,phone:555}");
        dimension.api().get("/members/1?asOf=2023-01-01").refused(ErrorCode.NOT_FOUND);
    }

    @Test
    void aNewColumnShows() {
        dimension.redefine("", COLUMNS + ", note", "").ok();

        assertThat(attributes(MEMBER)).isEqualTo("{city:Oslo,phone:777,note:null}");
    }

    @Test
    void aDroppedColumnGoes() {
        dimension.redefine("?allowLoss=true", "id:integer, city", "").ok();

        assertThat(attributes(MEMBER)).isEqualTo("{city:Oslo}");
    }

    @Test
    void aDimensionThatWasDeclaredAgainHasItsOwnKeysAndRows() {
        dimension.api().delete("?confirm=" + dimension.name()).expect(204);
        dimension.redefine("", "id, city", "").expect(201);
        dimension.load("2024-01-01", "id,city", "one,Lima");

        assertThat(attributes("/members/one")).isEqualTo("{city:Lima}");
    }

    @Test
    void aDroppedDimensionIsNotFound() {
        dimension.api().delete("?confirm=" + dimension.name()).expect(204);

        dimension.api().get(MEMBER).refused(ErrorCode.NOT_FOUND, "no dimension");
    }

    private JsonNode read(String path) {
        return dimension.api().get(path).ok();
    }

    private String attributes(String path) {
        return read(path).get("attributes").toString().replace("\"", "");
    }
}
