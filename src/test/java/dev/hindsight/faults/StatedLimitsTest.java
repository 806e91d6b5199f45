package dev.hindsight.faults;

import static dev.hindsight.model.problem.ErrorCode.INVALID_DEFINITION;
import static dev.hindsight.model.problem.ErrorCode.INVALID_VALUE;
import static dev.hindsight.model.problem.ErrorCode.LIMIT_EXCEEDED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.time.Instant;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The limits that only a whole request meets, at their defaults. */
@Slow
class StatedLimitsTest {

    private final Random random = new Random(1);

    @Test
    void aKeyMayBeAKilobyteLong() {
        var dimension = TestDimension.declare("code, city", "");
        String longest = letters(1000);
        dimension.load("2024-01-01", "code,city", longest + ",Oslo");

        dimension.api().get("/members/" + longest).expect(200);
        dimension.post("", "code,city", letters(1100) + ",Rome").refused(INVALID_VALUE, "hindsight.limits.key-size");
        dimension.api().get("/members/" + letters(20_000)).expect(404);
        assertThat(dimension.history()).hasSize(1);
    }

    @Test
    void aDimensionMayHaveFiveHundredColumns() {
        var dimension = TestDimension.declare(list(500, column -> "c" + column + ":integer"), "");
        dimension.load("2024-01-01", list(500, column -> "c" + column), list(500, Integer::toString));

        assertThat(dimension.query("select c499 from $view")).containsExactly("499");
        dimension
                .redefine("", list(501, column -> "c" + column + ":integer"), "")
                .refused(INVALID_DEFINITION, "hindsight.limits.columns");
    }

    @Test
    void aRowTooWideForPostgresRefusesItsLoad() {
        String columns = list(500, column -> "c" + column);
        var dimension = TestDimension.declare(columns, "");

        // Values this short are neither compressed nor moved out of the row.
        dimension.post("", columns, list(500, column -> letters(20))).refused(LIMIT_EXCEEDED, "PostgreSQL");

        assertThat(dimension.history()).isEmpty();
        dimension.load("2024-01-01", columns, list(500, column -> letters(10)));
        assertThat(dimension.isConsistent()).isTrue();
    }

    @Test
    void oneMemberMayHaveTwoHundredThousandRowsInABatch() {
        var dimension = TestDimension.cities();
        String header = "id,city,_effective_at";
        String rows = IntStream.range(0, 200_000)
                .mapToObj(second -> "1,Town" + second % 2 + "," + Instant.ofEpochSecond(second))
                .collect(joining("\n"));

        dimension.post("", header, rows, "1,Oslo,2024-01-01").refused(LIMIT_EXCEEDED, "hindsight.limits.member-rows");
        assertThat(dimension.history()).isEmpty();
        dimension.post("", header, rows).expect(201);
        assertThat(dimension.history()).containsExactly("1 Town1 1970-01-01 9999-12-31");
    }

    private static String list(int size, IntFunction<String> item) {
        return IntStream.range(0, size).mapToObj(item).collect(joining(", "));
    }

    /** Random, so that it does not compress. */
    private String letters(int length) {
        return random.ints(length, 'a', 'z' + 1).mapToObj(Character::toString).collect(joining());
    }
}
