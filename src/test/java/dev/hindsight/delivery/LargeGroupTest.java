package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestFacts.BY_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A group of more members than a run reads at a time. {@code -Dgroup.size} makes it larger still. */
@Slow
class LargeGroupTest {

    private static final TestService SERVICE = start();

    private static TestService start() {
        Map<String, String> settings = TestTarget.settings();
        settings.remove("hindsight.tuning.page-bytes");
        return TestService.start(TestDatabase.fresh(), settings);
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @ParameterizedTest
    @EnumSource
    void aLargeGroupWithAsManySpansIsFollowed(TargetDatabase destination) {
        int size = Integer.getInteger("group.size", 6000);
        TestDimension cities = TestDimension.declare(SERVICE, "id:integer, city", "");
        LocalDate first = LocalDate.of(1700, 1, 1);
        // Each member starts a day before the one before it, so it has that day to itself.
        cities.post("", lines("id,city,_effective_at", size, id -> id + ",c" + id + "," + first.plusDays(size - id)))
                .expect(201);
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert(IntStream.rangeClosed(1, size)
                .mapToObj(n -> "(%d, %d, '%s', null)".formatted(n, size + n, first.plusDays(size - n)))
                .collect(Collectors.joining(", ")));
        facts.execute("create index $name_by_id on $sale (customer_id, sold_on)");
        facts.list(BY_ID).expect(201);
        facts.follow();
        TestTarget latest = TestTarget.declare(cities, destination, "latest");
        latest.run().ok();

        cities.merge("2024-01-01", lines("id,_into_id", 2 * size, id -> id + ",1"));
        facts.follow();
        latest.run().ok();

        assertThat(facts.cities())
                .isEqualTo(IntStream.rangeClosed(1, size).mapToObj(n -> "c" + n).toList());
        assertThat(latest.column("select count(*) from $table where city = 'c1'"))
                .containsExactly(Integer.toString(size));
    }

    private static String[] lines(String header, int count, IntFunction<String> line) {
        return Stream.concat(Stream.of(header), IntStream.rangeClosed(1, count).mapToObj(line))
                .toArray(String[]::new);
    }
}
