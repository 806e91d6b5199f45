package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Slow
class WideRowsTest {

    /** Together the wide rows are larger than the tests' heap, and nothing before them tells that they will come. */
    @ParameterizedTest
    @EnumSource
    void wideRowsAfterNarrowOnesAreStreamed(Origin origin) {
        origin.database();
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'ignoredColumns': ['scan']");
        String query = "select seq as id, repeat('x', case when seq > 3000 then 7900000 else 1 end) as scan from "
                + origin.numbers(3080);
        cities.query(origin.id(), query, Map.of()).expect(201);

        assertThat(cities.pull().path("rows").asInt()).isEqualTo(3080);
    }

    @ParameterizedTest
    @EnumSource
    void aTableOfTheWidestRowsIsLoadedAndMarked(Origin origin) {
        Pulled pulled =
                Pulled.declare("'columns': [{'name': 'id', 'type': 'integer'}" + eightTimes(", {'name': 'c%d'}") + "]");
        pulled.sql(
                origin,
                "create table $t as select seq as id, 0 as synced" + eightTimes(", repeat('%1$d', 980000) as c%1$d")
                        + " from " + origin.numbers(6));
        pulled.source(origin.id(), SyncFlagTest.FLAGGED + ", 'maxRejects': 1").expect(201);

        assertThat(pulled.pull().at("/members/new").asInt()).isEqualTo(6);
        assertThat(pulled.api().get("/members/6").ok().at("/attributes/c7").asString())
                .isEqualTo("7".repeat(980_000));
        assertThat(SyncFlagTest.pending(pulled, origin)).isEmpty();
    }

    @Test
    void aRowThatWouldFillTheHeapNeverLeavesTheServer() {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'ignoredColumns': ['scan']");
        long size = Runtime.getRuntime().maxMemory() / 9;
        cities.query(
                        "postgres",
                        "select 1 as id, repeat(repeat('x', 1000), " + size / 1000 + ") as scan",
                        Map.of("mode", "full"))
                .expect(201);

        assertThat(cities.run("").json().get("detail").asString())
                .contains("A row takes over", "Leave its largest columns out");
    }

    @Test
    void aQueryOfWideRowsKeepsItsOrder() {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        String query =
                "select 1 as id, repeat(seq::text, 9000) as city from generate_series(1, 9) seq order by seq % 4, seq";
        cities.query("postgres", query, Map.of("duplicates", "last")).expect(201);

        assertThat(cities.pull().path("rows").asInt()).isEqualTo(9);
        assertThat(cities.cities()).containsExactly("7".repeat(9000));
    }

    private static String eightTimes(String format) {
        return IntStream.range(0, 8).mapToObj(format::formatted).collect(Collectors.joining());
    }
}
