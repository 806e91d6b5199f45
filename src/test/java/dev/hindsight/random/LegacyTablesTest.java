package dev.hindsight.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** After one import, and whatever is loaded later, facts that hold the old keys give the same report as before. */
@Slow
class LegacyTablesTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
        EXCLUSIVE,     DAYS,    day
        EXCLUSIVE,     SECONDS, microsecond
        INCLUSIVE,     DAYS,    day
        INCLUSIVE,     DAYS,    microsecond
        INCLUSIVE,     SECONDS, second
        OVERLAPPING,   DAYS,    day
        OVERLAPPING,   SECONDS, microsecond
        REPEATED_ROWS, DAYS,    day
        REPEATED_ROWS, SECONDS, second
        EMPTY_ROWS,    DAYS,    day
        EMPTY_ROWS,    SECONDS, microsecond
        """)
    void everyOldFactJoinsToTheValuesThatItHad(LegacyTable.Convention convention, ChronoUnit tick, String grain) {
        Dice dice = new Dice(new Random(Long.getLong("random.seed", 1) + (convention + grain).hashCode()));
        LegacyTable legacy = new LegacyTable(dice, convention, tick);
        String settings = "'grain': '" + grain + "'";
        TestDimension d = TestDimension.declare("id:integer, city", settings);

        JsonNode report = d.post(
                        "mode=import&surrogateKeyColumn=sk&fromColumn=start_date&toColumn=end_date&"
                                + convention.parameters,
                        legacy.csv())
                .expect(201)
                .json();

        assertThat(d.keys())
                .hasSize(report.at("/keys/kept").intValue())
                .isSubsetOf(legacy.shown().keySet());
        assertThat(report.at("/keys/kept").intValue()
                        + report.at("/keys/retired").intValue())
                .as("all keys but that of the unknown member")
                .isEqualTo(legacy.shown().size() - 1);
        assertFactsAreAsBefore(d, legacy);

        JsonNode firstExtract = d.full("2024-01-01", extract(dice));
        assertFactsAreAsBefore(d, legacy);
        d.load("2024-03-01", extract(dice));
        d.full("2024-02-01", extract(dice));
        assertFactsAreAsBefore(d, legacy);
        d.revert(firstExtract);
        d.redefine("", "id:integer, city, phone", settings).ok();
        assertFactsAreAsBefore(d, legacy);

        assertThat(d.keys())
                .filteredOn(key -> !legacy.shown().containsKey(key))
                .isNotEmpty()
                .allMatch(key -> key > legacy.shown().lastKey());
        assertThat(d.isConsistent()).isTrue();
    }

    /** It lacks some members, changes some, and brings new ones. */
    private static String[] extract(Dice dice) {
        Stream<String> rows = IntStream.range(0, LegacyTable.MEMBERS + 5)
                .filter(id -> dice.percent(85))
                .mapToObj(id -> id + "," + dice.oneOf(List.of("Oslo", "Bern", "Lima")));
        return Stream.concat(Stream.of("id,city"), rows).toArray(String[]::new);
    }

    private static void assertFactsAreAsBefore(TestDimension d, LegacyTable legacy) {
        assertThat(d.query("""
                select fact.key, member.id, member.city
                from unnest(array%s) fact (key) join $view_keys member on member.issued_key = fact.key
                order by fact.key
                """.formatted(legacy.shown().keySet())))
                .containsExactlyElementsOf(legacy.shown().entrySet().stream()
                        .map(fact -> fact.getKey() + " " + fact.getValue())
                        .toList());
    }
}
