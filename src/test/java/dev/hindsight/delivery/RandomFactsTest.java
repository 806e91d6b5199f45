package dev.hindsight.delivery;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.testing.Slow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever happens to a dimension, a run gives each fact the key that a lookup gives. For a longer run, or another one:
 *
 * <pre>./mvnw test -Dtest=RandomFactsTest -Drandom.scenarios=200 -Drandom.seed=1000</pre>
 */
@Slow
class RandomFactsTest {

    /** Each story has the next seed, so that it can be played alone. */
    static Stream<Arguments> stories() {
        return LongStream.iterate(Long.getLong("random.seed", 1), seed -> seed + 1)
                .limit(Integer.getInteger("random.scenarios", RandomKey.values().length))
                .boxed()
                .flatMap(
                        seed -> Stream.of(TargetDatabase.values()).map(destination -> Arguments.of(destination, seed)));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("stories")
    void everyFactHasTheKeyOfItsLookup(TargetDatabase destination, long seed) throws SQLException {
        // The first draws of Random are alike for seeds that are close.
        var dice = new Dice(new Random(
                new SplittableRandom(seed).nextLong() + destination.name().hashCode()));
        // Keys and times take turns, so that even a short run has every kind of both.
        RandomKey key = inTurn(RandomKey.values(), seed);
        RandomTimes.Type timeType = inTurn(RandomTimes.Type.values(), seed + seed / 12);
        List<String> story = new ArrayList<>();
        try (Connection connection = destination.database().connect()) {
            RandomTimes times = RandomTimes.draw(dice);
            var dimension = new RandomDimension(dice, key, times, story);
            TestTarget target = TestTarget.declare(dimension.dimension(), destination, "keys");
            var sales = new RandomSales(dimension, times, timeType, target, connection, story);
            try {
                new SalesStory(dice, dimension, target, sales, story).play();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(
                        "On %s, with -Drandom.seed=%d -Drandom.scenarios=1:%n%s%n%n%s"
                                .formatted(destination, seed, String.join("\n", story), failure.getMessage()),
                        failure);
            }
        }
    }

    private static <T> T inTurn(T[] choices, long turn) {
        return choices[Math.floorMod(turn, choices.length)];
    }
}
