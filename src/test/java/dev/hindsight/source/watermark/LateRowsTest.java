package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.remote.read.ServerClock;
import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.source.Services;
import dev.hindsight.testing.Slow;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A watermark misses no row behind one from a fast clock, or in a transaction that commits late. */
@Slow
class LateRowsTest {

    private static final Origin POSTGRES = Origin.POSTGRES;
    private static final String BY_CHANGE = "'table': '$t', 'watermark': {'column': 'changed'}";

    private static Pulled table(Origin origin, String type, String fields) {
        Pulled cities = Pulled.declare(Pulled.CITIES + fields);
        cities.sql(origin, "create table $t (id int primary key, city varchar(20), changed " + type + ")");
        cities.source(origin.readerId(), BY_CHANGE).expect(201);
        return cities;
    }

    private static void insert(Pulled cities, Origin origin, String rows) {
        cities.sql(origin, "insert into $t values " + rows);
    }

    private static int rowsRead(Pulled cities) {
        return cities.pull().path("rows").asInt();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | timestamptz    | UTC        | now()                   | '2' hour
            POSTGRES | timestamp      | UTC        | timezone('UTC', now())  | '2' hour
            POSTGRES | timestamp      | -08:00     | timezone('UTC', now()) - interval '8' hour | '2' hour
            POSTGRES | timestamp      | Asia/Tokyo | timezone(current_setting('log_timezone'), now()) | '2' hour
            POSTGRES | date           | UTC        | timezone('UTC', now())  | '1' day
            MARIADB  | timestamp null | Asia/Tokyo | now()                   | '2' hour
            MARIADB  | datetime(6)    | UTC        | utc_timestamp(6)        | '2' hour
            MARIADB  | date           | UTC        | utc_date()              | '1' day
            """)
    void aRowFromAFastClockHidesNoOther(Origin origin, String type, String zone, String now, String ahead) {
        Pulled cities = table(origin, type, ", 'timeZone': '" + zone + "'");
        insert(cities, origin, "(1, 'Oslo', %s), (2, 'Fast', %<s + interval %s)".formatted(now, ahead));
        cities.pull();
        insert(cities, origin, "(3, 'Bern', " + now + ")");
        cities.pull();

        assertThat(cities.cities()).containsExactly("Oslo", "Fast", "Bern");
    }

    @Test
    void aWatermarkThatWasAheadWhenItWasReachedIsTakenBack() {
        Pulled cities = table(POSTGRES, "timestamptz", "");
        insert(cities, POSTGRES, "(1, 'Fast', now() - interval '1 hour')");
        JsonNode load = cities.pull();
        Services.PATIENT
                .jdbc()
                .sql("update hindsight.watermark set reached_at = now() - interval '3 hours' where load_id = ?")
                .param(load.path("id").asLong())
                .update();
        insert(cities, POSTGRES, "(2, 'Rome', now() - interval '2 hours')");
        cities.pull();

        assertThat(cities.cities()).containsExactly("Fast", "Rome");
    }

    @Test
    void aDateCountsOnlyOnceTheLookbackHasPassedInIt() {
        var dates = new WatermarkColumn.ClockTimes(Duration.ofMinutes(10), ZoneOffset.UTC, true);
        LocalDateTime midnight = LocalDateTime.parse("2024-07-02T00:00");
        var clock = new ServerClock(midnight.toInstant(ZoneOffset.UTC), midnight);
        BigDecimal day = dates.positionOf(midnight).orElseThrow();

        assertThat(dates.positionAt(clock.minus(Duration.ofMinutes(-9))).orElseThrow())
                .isLessThan(day);
        assertThat(dates.positionAt(clock.minus(Duration.ofMinutes(-10))).orElseThrow())
                .isGreaterThanOrEqualTo(day);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | bigint      | %d            | 'table': '$t'   |
            POSTGRES | numeric     | %d.5          | 'table': '$t_v' |
            POSTGRES | timestamptz | '2024-07-0%d' | 'query': 'select * from $t' |
            POSTGRES | date        | '2024-07-0%d' | 'table': '$t'   |
            MARIADB  | bigint      | %d            | 'table': '$t'   | , 'lookback': 0
            MARIADB  | datetime    | '2024-07-0%d' | 'table': '$t_v' |
            MARIADB  | timestamp null | '2024-07-0%d' | 'query': 'select * from $t' |
            """)
    void aTransactionThatCommitsLateIsRead(Origin origin, String type, String value, String relation, String lookback)
            throws SQLException {
        Pulled cities = table(origin, type, "");
        cities.sql(origin, "create view $t_v as select * from $t");
        cities.source(
                        origin.readerId(),
                        relation + ", 'watermark': {'column': 'changed'" + Objects.toString(lookback, "") + "}")
                .expect(200);
        IntFunction<String> row = id -> "(%d, 'c%<d', %s)".formatted(id, value.formatted(id));
        insert(cities, origin, row.apply(1) + ", " + row.apply(2));
        cities.pull();

        try (Connection late = origin.begin(cities.named("insert into $t values " + row.apply(3)))) {
            insert(cities, origin, row.apply(4) + ", " + row.apply(5));
            cities.pull();
            cities.api().post("/loads", "[{\"id\": 4, \"city\": \"Uploaded\"}]").expect(201);
            insert(cities, origin, row.apply(6));
            cities.at(Services.IMPATIENT.api()).pull();
            late.commit();
        }
        cities.revert(cities.pull());
        cities.pull();

        assertThat(cities.cities()).containsExactly("c1", "c2", "c3", "Uploaded", "c5", "c6");
        assertThat(rowsRead(cities)).isEqualTo(1);
    }

    @Test
    void aTransactionCountsBeforeItHasWrittenAndBeforeTheFirstRun() throws SQLException {
        Pulled cities = table(POSTGRES, "serial", "");
        insert(cities, POSTGRES, "(1, 'Oslo')");

        try (Connection late = POSTGRES.begin(cities.named("select nextval('$t_changed_seq')"));
                Statement statement = late.createStatement()) {
            insert(cities, POSTGRES, "(3, 'Bern'), (4, 'Kyiv')");
            cities.pull();
            assertThat(rowsRead(cities)).as("while it is open").isEqualTo(1);
            statement.execute(cities.named("insert into $t values (2, 'Rome', currval('$t_changed_seq'))"));
            late.commit();
        }
        cities.pull();

        assertThat(cities.cities()).containsExactly("Oslo", "Rome", "Bern", "Kyiv");
    }

    @Test
    void readingMoreRowsAgainThanAreRememberedUndoesNoUploadAndMissesNoChange() throws SQLException {
        int rows = RememberedRows.CAPACITY_FOR_LATE_COMMITS + 1000;
        Pulled cities = table(POSTGRES, "bigint", "");
        insert(cities, POSTGRES, "(generate_series(1, %d), 'Oslo', generate_series(1, %<d))".formatted(rows));

        try (Connection late = POSTGRES.begin(cities.named("update $t set city = 'Late' where id = 2"));
                Statement statement = late.createStatement()) {
            cities.pull();
            cities.api().post("/loads", "[{\"id\": 1, \"city\": \"Uploaded\"}]").expect(201);
            cities.sql(POSTGRES, "update $t set city = 'Early', changed = 1000000 where id = 3");
            cities.pull();
            statement.execute(cities.named("update $t set city = 'Late', changed = 3 where id = 3"));
            late.commit();
        }
        cities.pull();

        assertThat(cities.cities()).startsWith("Uploaded", "Late", "Late", "Oslo");
    }

    @Test
    void aNumberThatIsNotOneHoldsNoWatermarkBack() {
        Pulled cities = table(POSTGRES, "numeric", "");
        insert(cities, POSTGRES, "(1, 'Oslo', 1), (2, 'Rome', 2), (3, 'Bern', 'NaN')");
        cities.pull();

        assertThat(rowsRead(cities)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"serial", "bigint generated always as identity"})
    void aNumberNeedsALookbackIfSessionsReserveSeveral(String type) {
        Pulled cities = table(POSTGRES, type, "");
        cities.pull();

        cities.sql(POSTGRES, "alter sequence $t_changed_seq cache 20");

        cities.run("").refused(ErrorCode.INVALID_DEFINITION, "CACHE 1");
    }

    @Test
    void aNumberNeedsALookbackWhereTheServerListsNoTransactions() {
        table(Origin.MARIADB, "bigint", "").run("").refused(ErrorCode.INVALID_DEFINITION, "Set watermark.lookback");
    }
}
