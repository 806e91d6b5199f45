package dev.hindsight.maintenance.forget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** A load that gives only its date has the same time as the states at the next day's horizon, so these meet on every day. */
@Slow
class DailyExtractsTest {

    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final int DAYS = 12;

    /** Each member is present on the days of one pattern of this many, and there is a member for every pattern. */
    private static final int CYCLE = 4;

    enum Day {
        PLAIN,
        /** Each row says since when it has held. */
        WITH_OWN_TIMES,
        /** A wrong extract comes first, and is run again. */
        RERUN,
        /** A wrong extract comes last, and is reverted after the horizon has moved. */
        REVERTED,
        /** Changes of that day come after the extract. */
        WITH_CHANGES
    }

    static Stream<Arguments> cases() {
        return Stream.of(Day.values()).flatMap(kind -> Stream.of(Arguments.of(kind, 0), Arguments.of(kind, 2)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void giveWhatTheyWouldWithNothingForgotten(Day kind, int daysKept) {
        String settings = kind == Day.WITH_OWN_TIMES ? "'effectiveColumn': 'since'" : "'ignoredColumns': ['since']";
        TestDimension forgetting = TestDimension.declare("id:integer, city", settings);
        TestDimension twin = TestDimension.declare("id:integer, city", settings);

        for (int day = 0; day < DAYS; day++) {
            LocalDate horizon = FIRST_DAY.plusDays(day - daysKept);
            play(kind, day, twin, () -> {});
            play(kind, day, forgetting, () -> forgetting.forget(horizon.toString()));

            assertThat(versions(forgetting, horizon)).as("day %d", day).isEqualTo(versions(twin, horizon));
            // A version that a load ends on the horizon's own day stays until the next step.
            assertThat(forgetting.history()).as("day %d", day).isEqualTo(versions(forgetting, horizon.minusDays(1)));
            assertThat(forgetting.isConsistent()).as("day %d", day).isTrue();
        }
    }

    @Test
    void aRerunAfterAHorizonHasItsHintsMovedUpToThatUntilItIsReverted() {
        TestDimension d = TestDimension.declare("id:integer, city", "'effectiveColumn': 'since'");
        d.full("2024-01-02", "id,city,since", "1,Oslo,2024-01-02");
        d.full("2024-01-07", "id,city,since", "1,Bern,2024-01-01");
        d.forget("2024-01-05");
        List<String> before = d.history();

        JsonNode rerun = d.full("2024-01-07", "id,city,since", "1,Bern,2024-01-01");

        assertThat(d.history()).hasSize(2).last().asString().contains("Bern 2024-01-05");
        assertThat(d.isConsistent()).isTrue();
        d.revert(rerun);
        assertThat(d.history()).isEqualTo(before);
    }

    private static void play(Day kind, int day, TestDimension d, Runnable moveHorizon) {
        String date = FIRST_DAY.plusDays(day).toString();
        if (kind == Day.REVERTED) {
            d.full(date, extract(day));
            JsonNode wrong = d.full(FIRST_DAY.plusDays(day + 1).toString(), extract(day + 2));
            moveHorizon.run();
            d.revert(wrong);
            return;
        }
        moveHorizon.run();
        if (kind == Day.RERUN) {
            d.full(date, extract(day + 1));
        }
        d.full(date, extract(day));
        if (kind == Day.WITH_CHANGES) {
            d.load(date, "id,city,_deleted", day + ",Lima,false", (day + 3) + ",,true");
        }
    }

    /** The members move on every third day, each on its own. */
    private static String[] extract(int day) {
        return Stream.concat(
                        Stream.of("id,city,since"),
                        IntStream.range(1, 1 << CYCLE)
                                .filter(id -> (id >> day % CYCLE & 1) == 1)
                                .mapToObj(id -> "%d,city %d,%s".formatted(id, (day + id) / 3, FIRST_DAY.plusDays(day))))
                .toArray(String[]::new);
    }

    private static List<String> versions(TestDimension d, LocalDate endingAfter) {
        return d.history().stream()
                .filter(version -> LocalDate.parse(version.substring(version.lastIndexOf(' ') + 1))
                        .isAfter(endingAfter))
                .toList();
    }
}
