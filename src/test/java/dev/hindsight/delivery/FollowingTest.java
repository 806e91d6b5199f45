package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.MovableClock;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.BadSqlGrammarException;

/** What happens with nobody asking, on an instance whose clock the tests can put forward. */
@Slow
class FollowingTest {

    private static final MovableClock CLOCK = new MovableClock();
    private static final TestService SERVICE = start();

    private final TestDimension cities = TestDimension.declare(SERVICE, "id:integer, city", "");

    @AfterEach
    void dropTheDimensionAndItsTargets() {
        cities.api().delete("?confirm=" + cities.name()).ok();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @ParameterizedTest
    @EnumSource
    void anOutageShowsHoldsUpNoLoadAndIsMadeUpFor(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "current");
        soon(() -> assertThat(target.status()).isEqualTo("current"));
        String labels = "{dimension=\"" + cities.name() + "\",target=\"current\"} ";

        destination.relay().breakAfter(0);
        try {
            cities.load("2024-02-01", "id,city", "1,Rome");
            cities.load("2024-03-01", "id,city", "1,Bern");
            soon(() -> assertThat(target.status()).isEqualTo("failed"));
            soon(() -> assertThat(metrics())
                    .contains(
                            "hindsight_target_behind" + labels + "1.0",
                            "hindsight_target_lag_revisions" + labels + "2.0"));
            target.run().refused(ErrorCode.UNAVAILABLE, destination.connection());
        } finally {
            destination.relay().mend();
        }

        soon(() -> assertThat(metrics()).contains("hindsight_target_behind" + labels + "0.0"));
        assertThat(target.column("select city from $table")).containsExactly("Bern");
    }

    @ParameterizedTest
    @EnumSource
    void versionsStartAndEndWithTheClock(TargetDatabase destination) {
        LocalDate today = LocalDate.now(CLOCK);
        cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.revert(cities.load("2024-02-01", "id,city", "1,Nice"));
        List<TestTarget> targets = TestTarget.declareEach(cities, destination);
        soon(() -> assertThat(targets).allMatch(target -> target.status().equals("current")));
        cities.post("allowFuture=true&effectiveAt=" + today.plusDays(2), "id,city", "1,Bern")
                .expect(201);
        cities.post("allowFuture=true&effectiveAt=" + today.plusDays(4), "id,city", "1,Rome")
                .expect(201);

        for (String city : List.of("Oslo", "Bern", "Rome")) {
            soon(() -> assertThat(targets).allMatch(target -> target.status().equals("current")));
            assertThat(targets)
                    .allSatisfy(target -> assertThat(target.column("select distinct city from $table where is_current"))
                            .containsExactly(city));
            assertThat(targets.get(1).rows()).hasSize(1);
            CLOCK.forward(Duration.ofDays(2));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theLatestVersionOfAGroupMayStartAndEndBetweenTwoRuns(TargetDatabase destination) {
        LocalDate today = LocalDate.now(CLOCK);
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.load("2024-02-01", "id,_deleted", "1,true");
        cities.merge("2024-03-01", "id,_into_id", "2,1");
        cities.post("allowFuture=true&effectiveAt=" + today.plusDays(2), "id,city", "1,Bern")
                .expect(201);
        cities.post("allowFuture=true&effectiveAt=" + today.plusDays(3), "id,_deleted", "1,true")
                .expect(201);
        TestTarget target = TestTarget.declare(cities, destination, "latest");
        String shown = "select city from $table where issued_key > 0";
        soon(() -> assertThat(target.column(shown)).containsExactly("Oslo", "Oslo", "Oslo"));

        CLOCK.forward(Duration.ofDays(4));

        soon(() -> assertThat(target.column(shown)).containsExactly("Bern", "Bern", "Bern"));
    }

    @Test
    void aFollowersTargetWakesWhenItsParentChanges() {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget.declare(cities, TargetDatabase.POSTGRES, "current");
        TestDimension shops = TestDimension.childOf(cities, "city=up.city");
        shops.load("2024-01-01", "id,parent", "7,1");
        TestTarget target = TestTarget.declare(shops, TargetDatabase.POSTGRES, "current");
        String shown = "select coalesce(city, 'none') from $table";
        soon(() -> assertThat(target.column(shown)).containsExactly("Oslo"));

        cities.load("2024-02-01", "id,city", "1,Rome");
        soon(() -> assertThat(target.column(shown)).containsExactly("Rome"));
        cities.api().post("/members/1/erase").ok();
        soon(() -> assertThat(target.column(shown)).containsExactly("none"));
        shops.api().delete("?confirm=" + shops.name()).ok();
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatIsDroppedComesBack(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        soon(() -> assertThat(target.status()).isEqualTo("current"));

        target.execute("drop table $table");

        soon(() -> {
            CLOCK.forward(Duration.ofMinutes(1));
            assertThat(target.column("select city from $table")).containsExactly("Oslo");
        });
    }

    private static void soon(ThrowingRunnable assertion) {
        await().ignoreException(BadSqlGrammarException.class).untilAsserted(assertion);
    }

    private static String metrics() {
        return SERVICE.api()
                .accept("text/plain")
                .get("/actuator/prometheus")
                .expect(200)
                .text();
    }

    private static TestService start() {
        Map<String, String> settings = TargetDatabase.settings();
        settings.put("hindsight.targets.poll-interval", "50ms");
        settings.put("hindsight.targets.retry-delay", "50ms");
        return TestService.start(TestDatabase.fresh(), settings, CLOCK);
    }
}
