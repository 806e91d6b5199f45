package dev.hindsight.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StatusTest {

    private static final String COLUMNS = "id:integer, city";

    @Test
    void aLiveFeedHidesNeitherADeadOneNorAnOldFileNorARevertedLoad() {
        TestDimension d = TestDimension.declare(
                COLUMNS,
                "'staleAfter': 'PT36H', 'feeds': [{'name': 'shop'}, {'name': 'crm'}, {'name': 'old', 'until': '2024-01-01'}]");
        assertThat(states(d)).containsExactly("shop stale", "crm stale", "old ok");

        d.post("feed=shop", "id,city", "1,Oslo").expect(201);
        d.post("feed=crm&effectiveAt=2020-05-01", "id,city", "1,Oslo").expect(201);
        assertThat(states(d)).containsExactly("shop ok", "crm stale", "old ok");
        assertThat(status(d).at("/items/1/detail").asString())
                .isEqualTo("Its latest load is as of 2020-05-01, and staleAfter is PT36H.");

        JsonNode fresh = d.post("feed=crm", "id,city", "1,Bern").expect(201).json();
        assertThat(status(d).get("healthy").asBoolean()).isTrue();

        d.revert(fresh);
        assertThat(states(d)).containsExactly("shop ok", "crm stale", "old ok");
        assertThat(status(d).get("healthy").asBoolean()).isFalse();
        assertThat(status(d).at("/items/1/lastEffectiveAt").asString()).isEqualTo("2020-05-01");
    }

    @Test
    void onlyActiveLoadsOfTheFeedKeepItFresh() {
        TestDimension d = TestDimension.declare(COLUMNS, "'feeds': [{'name': 'main', 'staleAfter': 'P2D'}]");
        d.post("", "id,city", "1,Oslo").expect(201);
        d.load("2020-01-01", "id,city", "1,Rome");
        assertThat(states(d)).as("after a late file").containsExactly("main ok");

        JsonNode reload = d.post("mode=reload&effectiveAt=2021-01-01&allowMassDelete=true", "id,city", "1,Bern")
                .expect(201)
                .json();
        d.post("mode=merge", "id,_into_id", "2,1").expect(201);
        assertThat(states(d)).containsExactly("main stale");

        d.revert(reload);
        assertThat(states(d)).containsExactly("main ok");
        assertThat(d.api().get("").ok().at("/feeds/0/staleAfter").asString()).isEqualTo("P2D");
    }

    @Test
    void aFailureLastsUntilTheNextLoadAndADryRunIsNone() {
        TestDimension d = TestDimension.cities();
        d.post("dryRun=true", "id,city", "one,Oslo").expect(422);
        assertThat(states(d)).containsExactly("main ok");

        d.post("", "id,city", "one,Oslo").expect(422);
        assertThat(states(d)).containsExactly("main failed");
        assertThat(status(d).at("/items/0/detail").asString()).contains("failed", "Not a number");

        JsonNode rough = d.post("mode=full&maxRejects=1", "id,city", "1,Oslo", "two,Rome")
                .expect(201)
                .json();
        JsonNode item = status(d).at("/items/0");
        assertThat(Stream.of("state", "rejected", "deletesHeld")
                        .map(field -> item.get(field).asString()))
                .containsExactly("ok", "1", "true");

        d.revert(rough);
        assertThat(status(d).at("/items/0/rejected").asLong(-1)).isZero();
    }

    @Test
    void loadsAreListedByStatusAndAcrossDimensions() {
        TestDimension d = TestDimension.cities();
        TestDimension other = TestDimension.cities();
        JsonNode superseded = d.full("2024-01-01", "id,city", "1,Oslo");
        List<JsonNode> applied = IntStream.rangeClosed(1, 5)
                .mapToObj(day -> d.full("2024-01-0" + day, "id,city", "1,Bern").get("id"))
                .toList();
        d.post("", "id,city", "one,Oslo").expect(422);
        other.post("", "id,city", "one,Oslo").expect(422);

        assertThat(d.items("/loads?status=superseded"))
                .map(load -> load.get("id"))
                .containsExactly(superseded.get("id"));
        assertThat(d.items("/loads?status=applied"))
                .map(load -> load.get("id"))
                .containsExactlyInAnyOrderElementsOf(applied);
        assertThat(d.items("/loads?status=failed&status=superseded"))
                .map(load -> load.get("status").asString())
                .containsExactly("failed", "superseded");
        assertThat(d.service().api().get("/api/v1/loads?status=failed").items())
                .map(load -> load.get("dimension").asString())
                .containsSubsequence(other.name(), d.name());
        d.api().get("/loads?status=broken").refused(ErrorCode.INVALID_PARAMETER, "superseded");
        d.service().api().get("/api/v1/status?dimension=nowhere").refused(ErrorCode.NOT_FOUND);
    }

    static JsonNode status(TestDimension d) {
        return d.service().api().get("/api/v1/status?dimension=" + d.name()).ok();
    }

    static List<String> states(TestDimension d) {
        return status(d)
                .get("items")
                .valueStream()
                .map(item -> item.get(item.hasNonNull("feed") ? "feed" : "target")
                                .asString() + " " + item.get("state").asString())
                .toList();
    }
}
