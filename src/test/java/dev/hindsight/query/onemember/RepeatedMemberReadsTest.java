package dev.hindsight.query.onemember;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.output.VersionJson;
import dev.hindsight.store.Sharding;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** From its second read on, a member comes by {@link OneMemberRead}, which must notice whatever has happened since. */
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
    void theShortcutFindsAVersionUntilTheDimensionChanges() {
        assumeFalse(TestService.shared().bean(Sharding.class).isSharded());
        assertThat(byShortcut().orElseThrow().attributes()).hasToString("{city=Oslo, phone=777}");

        dimension.load("2024-03-01", "id,city,phone", "2,Rome,111");

        assertThat(byShortcut()).isEmpty();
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

    private Optional<VersionJson> byShortcut() {
        return TestService.shared()
                .bean(OneMemberRead.class)
                .find(
                        dimension.name(),
                        (definition, now) -> new OneMemberRead.Wanted(
                                Objects.requireNonNull(new KeyCodec(definition).memberOf(List.of(1L))),
                                Instant.parse("2024-01-15T00:00:00Z")));
    }

    private JsonNode read(String path) {
        return dimension.api().get(path).ok();
    }

    private String attributes(String path) {
        return read(path).get("attributes").toString().replace("\"", "");
    }
}
