package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Slow;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MariaDB gives a computed value the type of a stored one, and another meaning. */
@Slow
class MariaDbExpressionsTest {

    private static final Origin ORIGIN = Origin.MARIADB;

    private static Pulled withColumn(String type) {
        Pulled pulled = Pulled.declare(
                "'timeZone': 'Europe/Oslo', 'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'v', 'type': '"
                        + type + "'}]");
        pulled.sql(
                ORIGIN,
                "set time_zone = '+00:00'",
                "create table $t (id int, ts timestamp null, dt datetime, b bit(8), yes bit(1))",
                """
                insert into $t values
                    (1, '2024-07-01 10:00', '2024-07-01 12:00', 1, 1),
                    (2, '2024-01-01 23:59:30', '2024-01-02 00:59:30', 49, 0),
                    (3, '2024-10-27 01:30', '2024-10-27 03:30', 200, 1)
                """);
        return pulled;
    }

    private static List<String> values(Pulled pulled) {
        pulled.pull();
        return pulled.api().get("/members").items().stream()
                .map(member -> member.at("/attributes/v").asString())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ts",
                "coalesce(ts, now())",
                "ts + interval 0 day",
                "cast(ts as datetime(3))",
                "if(id > 0, ts, dt)"
            })
    void aTimeFromATimestampIsItsInstant(String expression) {
        Pulled pulled = withColumn("timestamp");
        pulled.query("mariadb", "select id, " + expression + " as v from $t", Map.of())
                .expect(201);

        assertThat(values(pulled))
                .containsExactly("2024-07-01T10:00:00Z", "2024-01-01T23:59:30Z", "2024-10-27T01:30:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dt",
                "coalesce(dt, dt)",
                "dt + interval 0 day",
                "convert_tz(ts, '+00:00', if(id = 2, '+01:00', '+02:00'))"
            })
    void aTimeFromADatetimeIsInTheDimensionsZone(String expression) {
        Pulled pulled = withColumn("timestamp");
        pulled.query("mariadb", "select id, " + expression + " as v from $t", Map.of())
                .expect(201);

        assertThat(values(pulled))
                .containsExactly("2024-07-01T10:00:00Z", "2024-01-01T23:59:30Z", "2024-10-27T02:30:00Z");
    }

    @Test
    void aViewIsReadTheSameThoughTheZoneChangesItsRows() {
        Pulled pulled = withColumn("timestamp");
        pulled.sql(ORIGIN, "create view $t_v as select id, coalesce(ts, now()) as v from $t where day(ts) = 1");
        pulled.source("mariadb", "'table': '$t_v', 'watermark': {'column': 'v'}")
                .expect(201);

        assertThat(values(pulled)).containsExactly("2024-07-01T10:00:00Z", "2024-01-01T23:59:30Z");
        assertThat(pulled.pull().path("rows").asInt()).isEqualTo(1);
    }

    @Test
    void aTimeFromBothIsRefused() {
        Pulled pulled = withColumn("timestamp");
        pulled.query("mariadb", "select id, if(id = 1, ts, dt) as v from $t", Map.of())
                .expect(201);

        pulled.run("").refused(ErrorCode.INVALID_DEFINITION, "'v'", "CONVERT_TZ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select id, b as v from $t",
                "select id, max(b) as v from $t group by id",
                "select id, coalesce(b, b) as v from $t",
                "select id, (select b from $t i where i.id = o.id) as v from $t o",
                "select id, b as v from $t union select id, if(true, b, b) from $t",
                "with x as (select id, coalesce(b, b) as v from $t) select * from x order by id limit 3"
            })
    void aBitIsItsNumber(String query) {
        Pulled pulled = withColumn("integer");
        pulled.query("mariadb", query, Map.of()).expect(201);

        assertThat(values(pulled)).containsExactly("1", "49", "200");
    }

    @Test
    void aQueryWithAComputedBitKeepsItsOrder() {
        Pulled pulled = withColumn("boolean");
        String query = "select 1 as id, coalesce(yes, yes) as v from $t order by id = 2";
        pulled.query("mariadb", query, Map.of("duplicates", "last")).expect(201);

        assertThat(values(pulled)).containsExactly("false");
    }
}
