package dev.hindsight.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One transaction moves rows between keys. A move is the old key and city, and then the new ones, unless it is a delete. */
class KeySwapsTest {

    private static final List<String> SOURCES = List.of(
            "'connector': 'postgresql', 'txId': 7, 'sequence': '[100,%d]'",
            "'connector': 'mariadb', 'gtid': '0-1-7', 'file': 'bin.000001', 'pos': 100, 'row': %d");

    @Slow
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a swap                  | 1 Oslo 2 Oslo, 2 Rome 1 Rome                | 1 Rome, 2 Oslo
            a swap with a null      | 1 Oslo 2 Oslo, 2 null 1 null                | 1 null, 2 Oslo
            a rotation              | 1 Oslo 2 Oslo, 2 Rome 3 Rome, 3 Bern 1 Bern | 1 Bern, 2 Oslo, 3 Rome
            a shift                 | 1 Oslo 2 Oslo, 2 Rome 3 Rome, 3 Bern 4 Bern | 2 Oslo, 3 Rome, 4 Bern
            a swap by a spare key   | 1 Oslo 9 Oslo, 2 Rome 1 Rome, 9 Oslo 2 Oslo | 1 Rome, 2 Oslo
            a swap with only keys   | 1 - 2 Oslo, 2 - 1 Rome                      | 1 Rome, 2 Oslo
            a move with only keys   | 1 - 2 Oslo, 2 - 3 Rome                      | 3 Rome
            onto a deleted row      | 1 Oslo 2 Oslo, 2 Rome                       | 2 Oslo
            a move and its delete   | 1 Oslo 2 Oslo, 2 Oslo, 3 Bern 4 Bern        | 4 Bern
            one row there and back  | 1 Oslo 2 Rome, 2 Rome 1 Bern                | 1 Bern
            old rows with stand-ins | 1 none 2 Rome, 2 none 3 Bern                | 3 Bern
            """)
    void everyRowEndsUnderItsNewKey(String what, String moves, String members) {
        for (String source : SOURCES) {
            for (boolean asUpdates : List.of(true, false)) {
                List<String> events = events(List.of(moves.split(", ", -1)), source, asUpdates);
                List<String> reversedAndRepeated = new ArrayList<>(events);
                Collections.reverse(reversedAndRepeated);
                reversedAndRepeated.addAll(events);
                for (List<String> batch : List.of(events, reversedAndRepeated)) {
                    assertThat(load(batch).query("select id, city from $view_current order by id"))
                            .as("%s, as %s", what, batch)
                            .containsExactly(members.split(", ", -1));
                }
            }
        }
    }

    @Test
    void eventsWithoutPositionsGoByTheirArrival() {
        TestDimension cities = load(events(List.of("1 Oslo 2 Oslo", "2 Rome 1 Rome"), "'txId': 7", true));

        assertThat(cities.query("select id, city from $view_current order by id"))
                .containsExactly("1 Rome", "2 Oslo");
    }

    @Slow
    @Test
    void aShiftOfMoreRowsThanAreReadAtOnceLosesNone() {
        String padding = "x".repeat(20_000);
        List<String> moves = IntStream.range(1, 1000)
                .mapToObj(id -> "%d %s %d %2$s".formatted(id, padding + id, id + 1))
                .toList();

        TestDimension cities = load(events(moves, SOURCES.get(0), false));

        assertThat(cities.query("select count(*), min(id) from $view_current")).containsExactly("999 2");
    }

    private static TestDimension load(List<String> events) {
        TestDimension cities = TestDimension.cities();
        cities.api().post("/loads?format=debezium", String.join("\n", events)).expect(201);
        return cities;
    }

    private static List<String> events(List<String> moves, String source, boolean asUpdates) {
        List<String> events = new ArrayList<>();
        for (int at = 0; at < moves.size(); at++) {
            String[] move = moves.get(at).split(" ", -1);
            String before = row(move[0], move[1]);
            String position = source.formatted(at);
            if (move.length == 2) {
                events.add(event("d", before, "null", position));
                continue;
            }
            String after = row(move[2], move[3]);
            events.addAll(
                    asUpdates
                            ? List.of(event("u", before, after, position))
                            : List.of(event("d", before, "null", position), event("c", "null", after, position)));
        }
        return events;
    }

    private static String row(String id, String city) {
        return "{'id': %s, 'city': '%s'}"
                .formatted(id, city)
                .replace("'null'", "null")
                .replace(", 'city': '-'", "");
    }

    private static String event(String op, String before, String after, String position) {
        return "{'op': '%s', 'before': %s, 'after': %s, 'source': {'ts_ms': 1704110400000, %s}}"
                .formatted(op, before, after, position)
                .replace('\'', '"');
    }
}
