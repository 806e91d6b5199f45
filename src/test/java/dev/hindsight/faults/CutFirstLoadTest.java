package dev.hindsight.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.store.Sharding;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A large first load commits its journal before the rest, and must still be whole or not at all. */
@Slow
class CutFirstLoadTest {

    private static final int MEMBERS = 3000;

    private final TestDimension cities = TestDimension.cities();

    @Test
    void oneThatIsCutOffIsNeverShownAndLeavesNoEntry() throws SQLException {
        try (var hold = Hold.beforeCommitting(TestService.shared().database())) {
            Cities.respondAsync(cities.api())
                    .type("text/csv")
                    .post("/loads?mode=full&effectiveAt=2024-01-01", allIn("Oslo"))
                    .expect(202);
            hold.awaitStopped(1);

            cities.api().get("/members/1/observations").expect(404);
            hold.cutStopped();
        }

        new Cities(cities).awaitStatus("failed");
        await().untilAsserted(() ->
                assertThat(cities.query("select count(*) from $store_journal")).containsExactly("0"));
        assertThatTheNextLoadStandsAlone();
    }

    @Test
    void theNextTurnRemovesTheEntriesOfOneThatNobodyHasFailedYet() {
        assumeFalse(
                TestService.shared().bean(Sharding.class).isSharded(), "A cluster's first load commits all at once");
        TestDimension other = TestDimension.cities();
        other.full("2024-01-01", allIn("Oslo"));
        cities.execute("insert into $store_journal select * from " + other.expand("$store_journal"));

        assertThatTheNextLoadStandsAlone();
    }

    private void assertThatTheNextLoadStandsAlone() {
        cities.full("2024-02-01", allIn("Bern"));

        assertThat(cities.query("select city, valid_from, count(*) from $view group by 1, 2"))
                .containsExactly("Bern 2024-02-01 " + MEMBERS);
        assertThat(cities.query("select count(*) from $store_journal")).containsExactly(Integer.toString(MEMBERS));
        assertThat(cities.isConsistent()).isTrue();
    }

    private static String allIn(String city) {
        return IntStream.range(0, MEMBERS)
                .mapToObj(id -> id + "," + city)
                .collect(Collectors.joining("\n", "id,city\n", ""));
    }
}
