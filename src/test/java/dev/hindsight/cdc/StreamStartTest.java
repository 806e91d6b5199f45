package dev.hindsight.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Where a PostgreSQL snapshot stands among the changes. Each table lists events in their true order: the op, the commit
 * before, the position, the seconds at which it was committed and read, and the city.
 */
@Slow
class StreamStartTest {

    private static final long NOON = 1_704_110_400_000L;

    @Test
    void aNewSnapshotOutranksTheChangesBeforeIt() {
        assertEndsInBern("""
                u 30000000 30000100  0  1 Oslo
                r null     30005000 60 60 Bern
                """);
    }

    @Test
    void soDoesOneThatStillNamesACommitOfTheEarlierStream() {
        assertEndsInBern("""
                u 30000000 30000100  0  1 Oslo
                r 30000000 30005000 60 60 Bern
                """);
        assertEndsInBern("""
                r 30000000 30005000 60 60 Oslo
                u 30000000 30000100 61 70 Bern
                """);
    }

    @Test
    void aNewSnapshotOutranksTheFirstTransactionOfAnEarlierStream() {
        assertEndsInBern("""
                r null 30000000  0  0 Rome
                u null 30000100 10 11 Oslo
                r null 30005000 60 60 Bern
                """);
    }

    @Test
    void aTransactionThatWroteBeforeTheSnapshotAndCommittedBeforeItsRowWasReadOutranksIt() {
        assertEndsInBern("""
                u 20000000 20000100  0  1 Rome
                r null     90000000 60 60 Oslo
                u null     30000100 50 70 Bern
                """);
    }

    @Test
    void soDoesAChangeOfAStreamThatRunsBesideTheSnapshot() {
        assertEndsInBern("""
                r null     30005000 60 60 Oslo
                u 30000000 30000100 61 61 Bern
                """);
        assertEndsInBern("""
                r null     30005000 60 60 Oslo
                u 30000000 30006000 50 50 Bern
                """);
    }

    @Test
    void theSecondTransactionOutranksTheFirst() {
        assertEndsInBern("""
                r null     30005000 60 60 Oslo
                u null     30000100 50 70 Rome
                u 30005100 30000200 51 70 Bern
                """);
    }

    private static void assertEndsInBern(String table) {
        List<String> events = table.lines().map(StreamStartTest::event).toList();
        List<String> expected = load(List.of(String.join("", events)));
        assertThat(expected.get(expected.size() - 1)).startsWith("1 Bern");

        List<String> order = new ArrayList<>(events);
        assertThat(load(order)).isEqualTo(expected);
        Collections.reverse(order);
        assertThat(load(order)).isEqualTo(expected);
        order.addAll(events);
        Collections.shuffle(order, new Random(1));
        assertThat(load(order)).isEqualTo(expected);
    }

    private static List<String> load(List<String> batches) {
        TestDimension cities = TestDimension.declare("id:integer, city", "'grain': 'second'");
        batches.forEach(
                batch -> cities.api().post("/loads?format=debezium", batch).expect(201));
        assertThat(cities.isConsistent()).isTrue();
        return cities.history();
    }

    private static String event(String line) {
        String[] cells = line.split(" +", -1);
        return """
                {"op": "%s", "after": {"id": 1, "city": "%s"}, "ts_ms": %d,
                 "source": {"connector": "postgresql", "sequence": "[%s,\\"%s\\"]", "ts_ms": %d, "snapshot": "%b"}}
                """.formatted(cells[0], cells[5], at(cells[4]), cells[1], cells[2], at(cells[3]), cells[0].equals("r"));
    }

    private static long at(String seconds) {
        return NOON + 1000 * Long.parseLong(seconds);
    }
}
