package dev.hindsight.maintenance.forget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Concurrently;
import dev.hindsight.testing.MovableClock;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Two instances share a clock that is set to the past, so that it can move on and still agree with the database's. */
@Slow
@ExtendWith(OutputCaptureExtension.class)
class RetentionTest {

    private static final String COLUMNS = "id:integer, city";
    private static final MovableClock CLOCK = new MovableClock();
    private static final TestService ONE = TestService.start(TestDatabase.fresh(), Map.of(), CLOCK);
    private static final TestService OTHER = TestService.start(ONE.database(), Map.of(), CLOCK);

    @BeforeEach
    void setTheClock() {
        CLOCK.set("2024-06-01T12:00:00Z");
    }

    @AfterEach
    void endAllRetention() {
        ONE.jdbc().sql("update hindsight.dimension set accepted_horizon = null").update();
    }

    @AfterAll
    static void stop() {
        OTHER.close();
        ONE.close();
    }

    @Test
    void settingOrShorteningItNeedsAllowLoss() {
        TestDimension d = cities("");

        assertThat(d.redefine("?dryRun=true", COLUMNS, "'retention': 'P3M'")
                        .ok()
                        .at("/losses/0")
                        .asString())
                .contains("before 2024-03-01 (members: 1, versions: 2)");
        d.redefine("", "id:integer", "'retention': 'P3M'")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "values of city", "2024-03-01", "allowLoss");
        assertThat(d.history()).hasSize(3);

        d.redefine("?allowLoss=true", COLUMNS, "'retention': 'P3M'").ok();
        await().until(() -> horizon(d).equals("2024-03-01"));
        assertThat(d.history()).containsExactly("1 Bern 2024-02-01 9999-12-31");

        d.redefine("", COLUMNS, "'retention': 'P13W'").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "2024-03-02");
        for (String longer : List.of("P92D", "P14W", "P1Y2M")) {
            assertThat(d.redefine("", COLUMNS, "'retention': '" + longer + "'")
                            .ok()
                            .get("retention")
                            .asString())
                    .isEqualTo(longer);
            stepOnBoth(d);
        }
        assertThat(d.redefine("?dryRun=true", COLUMNS, "'retention': 'P1Y'")
                        .ok()
                        .at("/losses/0")
                        .asString())
                .contains("versions: 0");
        d.redefine("", COLUMNS, "").ok();
        CLOCK.set("2024-06-09T12:00:00Z");
        stepOnBoth(d);
        assertThat(horizon(d)).isEqualTo("2024-03-01");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "P", "P0D", "7Y", "PT24H", "P1DT1H", "-P1Y", "P1Y-1D", "P1.5Y", "P1001Y", "P99999999999D"})
    void onlyAPeriodOfWholeDaysIsARetention(String period) {
        TestDimension.declare(ONE, COLUMNS, "")
                .redefine("?allowLoss=true", COLUMNS, "'retention': '" + period + "'")
                .refused(ErrorCode.INVALID_DEFINITION, "retention", "P7Y");
    }

    @Test
    void aNewDimensionNeedsNoAllowLossAndItsHorizonFixesItsCalendar() {
        TestDimension d = TestDimension.declare(ONE, "code, city", "'retention': 'P1000Y'");
        awaitHorizon(d, "1024-06-01");

        d.redefine("", COLUMNS, "'retention': 'P1000Y', 'grain': 'second', 'timeZone': 'Asia/Tokyo'")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "horizon, grain and timeZone");
        d.redefine("", COLUMNS, "'retention': 'P1Y'").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "allowLoss");
        d.redefine("?allowLoss=true", COLUMNS, "'retention': 'P1Y'").ok();
        awaitHorizon(d, "2023-06-01");
        d.full("2023-06-02", "id,city", "1,Oslo");
        d.full("2023-06-03", "id,city", "1,Bern");

        CLOCK.set("2024-06-03T12:00:00Z");
        awaitHorizon(d, "2023-06-03");
        assertThat(d.history()).containsExactly("1 Bern 2023-06-03 9999-12-31");
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void eachMidnightOfItsZoneMakesOneRevision() {
        TestDimension d = cities("'retention': 'P5M', 'timeZone': 'Asia/Tokyo'");
        awaitHorizon(d, "2024-01-01");

        CLOCK.set("2024-06-01T14:00:00Z");
        stepOnBoth(d);
        assertThat(horizon(d)).isEqualTo("2024-01-01");
        CLOCK.set("2024-06-01T15:00:00Z");
        stepOnBoth(d);

        assertThat(horizon(d)).isEqualTo("2024-01-02");
        assertThat(d.items("/revisions"))
                .filteredOn(revision -> revision.get("cause").asString().equals("forget"))
                .extracting(revision -> revision.get("madeBy").asString())
                .containsExactly("retention", "retention");
    }

    @Test
    void weeksAreCaughtUpAndYearsWaitForAPerson(CapturedOutput log) {
        TestDimension d = cities("'retention': 'P1Y'");
        awaitHorizon(d, "2023-06-01");
        CLOCK.set("2024-07-31T12:00:00Z");
        awaitHorizon(d, "2023-07-31");

        CLOCK.set("2025-07-31T12:00:00Z");
        d.redefine("", COLUMNS, "'retention': 'P12M', 'description': 'This accepts no later horizon.'")
                .ok();
        stepOnBoth(d);
        assertThat(horizon(d)).isEqualTo("2023-07-31");
        assertThat(log).contains("hindsight forget " + d.name() + " --before 2024-07-31");

        d.api().post("/forget?before=2024-07-31&confirm=" + d.name()).ok();
        CLOCK.set("2025-08-01T12:00:00Z");
        awaitHorizon(d, "2024-08-01");
    }

    @Test
    void aClockThatIsAheadOfTheDatabasesMovesNoHorizon() {
        TestDimension d = cities("");
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        CLOCK.set(today.plusYears(30) + "T12:00:00Z");

        d.api()
                .post("/forget?before=" + today.plusDays(2) + "&confirm=" + d.name())
                .refused(ErrorCode.INVALID_PARAMETER, "never in the future");
        d.redefine("?allowLoss=true", COLUMNS, "'retention': 'P25Y'").ok();
        stepOnBoth(d);

        assertThat(LocalDate.parse(horizon(d)))
                .isBetween(today.minusYears(25), today.plusDays(1).minusYears(25));
        assertThat(d.history()).hasSize(3);
    }

    @Test
    void aFailedStepWaitsAndHoldsUpNoOtherDimension(CapturedOutput log) {
        TestDimension failing = cities("");
        failing.execute("""
            create sequence tries;
            alter table hindsight.dimension add constraint failing check (
                case when name = '$name' and horizon is not null then nextval('tries') < 0 else true end)
            """);
        failing.redefine("?allowLoss=true", COLUMNS, "'retention': 'P3M'").ok();
        await().until(() -> {
            poll();
            return log.getAll().split(failing.name() + " could not move", -1).length > 2;
        });

        awaitHorizon(cities("'retention': 'P1Y'"), "2023-06-01");
        assertThat(failing.query("select last_value from tries"))
                .as("One try by each instance")
                .containsExactly("2");
        assertThat(failing.history()).hasSize(3);

        failing.execute("alter table hindsight.dimension drop constraint failing");
        CLOCK.set("2024-06-01T12:10:00Z");
        awaitHorizon(failing, "2024-03-01");
    }

    private static TestDimension cities(String settings) {
        TestDimension d = TestDimension.declare(ONE, COLUMNS, settings);
        d.full("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        d.full("2024-02-01", "id,city", "1,Bern");
        return d;
    }

    private static void stepOnBoth(TestDimension d) {
        Dimension stored = ONE.bean(Dimensions.class).require(d.name());
        Concurrently.atOnce(List.of(ONE, OTHER), instance -> {
            instance.bean(RetentionSteps.class).take(stored);
            return instance;
        });
    }

    private static void poll() {
        List.of(ONE, OTHER)
                .forEach(instance -> instance.bean(RetentionScheduler.class).startDueSteps());
    }

    private static void awaitHorizon(TestDimension d, String day) {
        await().untilAsserted(() -> {
            poll();
            assertThat(horizon(d)).isEqualTo(day);
        });
    }

    private static String horizon(TestDimension d) {
        return d.api().get("").ok().path("horizon").asString("");
    }
}
