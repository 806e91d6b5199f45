package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.source.Services;
import dev.hindsight.testing.Api;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WatermarkTest {

    private static final String BY_TIME = "'table': '$t', 'watermark': {'column': 'changed'}";

    /** Oslo changed at 08:00, Rome at 09:55 and Bern at 10:00. */
    private static Pulled changed(Origin origin, String type, String fields) {
        Pulled cities = Pulled.declare(Pulled.CITIES + fields);
        cities.sql(origin, "create table $t (id int, city text, changed " + type + " null)", """
                insert into $t values
                    (1, 'Oslo', '2024-07-01 08:00'), (2, 'Rome', '2024-07-01 09:55'), (3, 'Bern', '2024-07-01 10:00')
                """);
        cities.source(origin.id(), BY_TIME).expect(201);
        return cities;
    }

    private static Pulled changed(String fields) {
        return changed(Origin.POSTGRES, "timestamp", fields);
    }

    private static int rowsRead(Pulled pulled) {
        return pulled.pull().path("rows").asInt();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, timestamp", "POSTGRES, timestamptz", "MARIADB, datetime(6)", "MARIADB, timestamp"})
    void aRunReadsFromTheHighestTimeLessTheLookback(Origin origin, String type) {
        Pulled cities = changed(origin, type, ", 'timeZone': 'Asia/Kolkata'");
        assertThat(cities.run("?dryRun=true").ok().path("rows").asInt()).isEqualTo(3);
        assertThat(rowsRead(cities)).isEqualTo(3);

        cities.sql(origin, """
                insert into $t values
                    (4, 'Missed', '2024-07-01 09:49:59'), (5, 'Late', '2024-07-01 09:50'), (6, 'New', '2024-07-01 11:00')
                """);
        JsonNode second = cities.pull();

        assertThat(second.path("members"))
                .isEqualTo(Api.json("{\"new\": 2, \"updated\": 0, \"deleted\": 0, \"unchanged\": 2}"));
        assertThat(cities.cities()).containsExactly("Oslo", "Rome", "Bern", "Late", "New");
        assertThat(rowsRead(cities)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | 9007199254740000 + id                    |                   | 1
            POSTGRES | id / 2.0                                 | , 'lookback': 1   | 3
            POSTGRES | date '2024-01-01' + id                   | , 'lookback': 'P1D' | 2
            MARIADB  | id                                       | , 'lookback': 1   | 2
            MARIADB  | date '2024-01-01' + interval id day      |                   | 1
            MARIADB  | cast(unhex(lpad(hex(id * 100), 16, '0')) as binary(8)) | , 'lookback': 100 | 2
            """)
    void aQueryHasAWatermarkToo(Origin origin, String expression, String lookback, int readAgain) {
        Pulled cities = changed(origin, "timestamp", "");
        String watermark = "{'column': 'VERSION'" + (lookback == null ? "" : lookback) + "}";
        cities.query(
                        origin.id(),
                        "with c as (select * from $t) select id, city, " + expression + " as version from c -- all",
                        Map.of("watermark", Api.json(watermark.replace('\'', '"'))))
                .expect(200);

        assertThat(rowsRead(cities)).isEqualTo(3);
        assertThat(rowsRead(cities)).isEqualTo(readAgain);
    }

    @Test
    void aRevertOrAReloadTakesItBack() {
        Pulled cities = changed("");
        cities.pull();
        cities.sql(Origin.POSTGRES, "insert into $t values (4, 'Kyiv', '2024-07-02'), (5, 'Riga', '2024-07-03')");
        cities.revert(cities.pull());

        assertThat(rowsRead(cities)).isEqualTo(4);
        assertThat(cities.cities()).contains("Kyiv", "Riga");

        cities.api()
                .post("/loads?mode=reload&allowMassDelete=true", "[{\"id\": 9}]")
                .expect(201);
        assertThat(rowsRead(cities)).isEqualTo(5);
    }

    @Test
    void aLoadAndItsWatermarkCommitTogetherOrNotAtAll() {
        Pulled cities = changed("");
        Services.PATIENT
                .jdbc()
                .sql("alter table hindsight.watermark add constraint broken check (false) not valid")
                .update();
        try {
            cities.run("").expect(500);
        } finally {
            Services.PATIENT
                    .jdbc()
                    .sql("alter table hindsight.watermark drop constraint broken")
                    .update();
        }

        assertThat(cities.cities()).isEmpty();
        assertThat(rowsRead(cities)).isEqualTo(3);
    }

    @Test
    void itStaysWithItsTableAndColumn() {
        Pulled cities = changed("");
        cities.pull();

        cities.source("postgres", BY_TIME.replace("'changed'", "'changed', 'lookback': 'PT0S'"))
                .expect(200);
        assertThat(rowsRead(cities)).isEqualTo(1);

        cities.sql(Origin.POSTGRES, "create view $t_other as table $t");
        cities.source("postgres", BY_TIME.replace("$t", "$t_other")).expect(200);
        assertThat(rowsRead(cities)).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aRejectedRowIsReadUntilItIsMended(Origin origin) {
        Pulled cities = changed(origin, "timestamp", "");
        cities.sql(origin, "update $t set id = null where id = 1");
        cities.source(origin.id(), BY_TIME + ", 'maxRejects': 1").expect(200);
        assertThat(cities.pull().path("rejected").asInt()).isEqualTo(1);
        assertThat(cities.pull().path("rejected").asInt()).isEqualTo(1);

        cities.sql(origin, "update $t set id = 1, changed = changed where id is null");

        assertThat(cities.pull().path("rejected").asInt()).isZero();
        assertThat(cities.cities()).containsExactly("Oslo", "Rome", "Bern");
        assertThat(rowsRead(cities)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "'2999-01-01'", "'infinity'"})
    void aRowWithNoSensibleValueIsLoadedAndHidesNoOther(String value) {
        Pulled cities = changed("");
        cities.pull();
        cities.sql(Origin.POSTGRES, "insert into $t values (4, 'Kyiv', " + value + ")");
        cities.pull();
        cities.sql(Origin.POSTGRES, "insert into $t values (5, 'Riga', '2024-07-02')");
        cities.pull();

        assertThat(cities.cities()).contains("Kyiv", "Riga");
    }

    @ParameterizedTest
    @CsvSource({"2024-10-27 02:55, 2024-10-27 02:05", "2024-03-31 03:05, 2024-03-31 01:58"})
    void theLookbackSpansAChangeOfTheClocks(String highest, String later) {
        Pulled cities = changed(", 'timeZone': 'Europe/Oslo'");
        cities.sql(Origin.POSTGRES, "update $t set changed = '" + highest + "'");
        cities.pull();
        cities.sql(Origin.POSTGRES, "insert into $t values (4, 'Kyiv', '" + later + "')");
        cities.pull();

        assertThat(cities.cities()).contains("Kyiv");
    }

    @Test
    void aRowThatIsReadAgainUndoesNothing() {
        Pulled cities = changed("");
        cities.pull();
        cities.api()
                .post("/loads", "[{\"id\": 2, \"_deleted\": true}, {\"id\": 3, \"city\": \"Kyiv\"}]")
                .expect(201);

        cities.pull();
        cities.pull();
        assertThat(cities.cities()).containsExactly("Oslo", "Kyiv");

        cities.sql(Origin.POSTGRES, "update $t set changed = '2024-07-01 10:01' where id = 3");
        cities.pull();
        assertThat(cities.history(3)).containsExactly("Bern", "Kyiv", "Bern");
    }

    @Test
    void aLogOfChangesEndsAtItsLatestRow() {
        Pulled cities = changed("");
        cities.source("postgres", BY_TIME + ", 'duplicates': 'last'").expect(200);
        cities.pull();
        cities.sql(Origin.POSTGRES, "insert into $t values (3, 'Kyiv', '2024-07-01 10:05')");
        cities.pull();
        cities.sql(Origin.POSTGRES, "insert into $t values (3, 'Committed late', '2024-07-01 10:02')");
        cities.pull();
        cities.pull();

        assertThat(cities.history(3)).containsExactly("Bern", "Kyiv");
    }

    @Test
    void aClosedRowThatIsReadAgainAloneDeletesNobody() {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        cities.sql(
                Origin.POSTGRES,
                "create table $t (id int, city text, _effective_at date, _valid_to date, changed int)",
                "insert into $t values (1, 'Oslo', '2024-01-01', '2024-02-01', 2), (1, 'Bern', '2024-02-01', null, 1)");
        cities.source("postgres", BY_TIME).expect(201);
        cities.pull();

        assertThat(rowsRead(cities)).isEqualTo(1);
        assertThat(cities.cities()).containsExactly("Bern");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'column': 'updated'                  | id, city, changed
            'column': 'city'                     | must be a date
            'column': 'id', 'lookback': 'PT1M'   | must be a whole number
            'column': 'changed', 'lookback': 10  | must be a duration
            """)
    void aWatermarkThatDoesNotFitTheTableFailsTheLoad(String watermark, String naming) {
        Pulled cities = changed("");
        cities.source("postgres", "'table': '$t', 'watermark': {" + watermark + "}")
                .expect(200);

        cities.run("").refused(ErrorCode.INVALID_DEFINITION, naming);
    }
}
