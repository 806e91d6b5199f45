package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Slow;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

@Slow
@ExtendWith(OutputCaptureExtension.class)
class FailureTest {

    private final Pulled cities = Pulled.declare(Services.IMPATIENT.api(), Pulled.CITIES);

    @ParameterizedTest
    @CsvSource({
        "silent-postgres, timed out",
        "silent-mariadb, timed out",
        "silent-sqlserver, timed out",
        "no-slash, cannot be opened",
        "no-slashes, cannot be opened",
        "login-first, login before the host",
        "bad-login, '\"me\"'"
    })
    void aSourceThatCannotBeOpenedGivesAFailedLoadAndNoPassword(String connection, String reason, CapturedOutput log) {
        cities.source(connection, "'table': 't'").expect(201);

        JsonNode problem = cities.run("").refused(ErrorCode.UNAVAILABLE, connection, reason);

        JsonNode load = cities.loads().get(0);
        JsonNode source = cities.api().get("/source").ok();
        assertThat(load.at("/problem/detail")).isEqualTo(problem.path("detail"));
        assertThat(source.at("/lastRun/loadId")).isEqualTo(load.path("id"));
        assertThat(source.at("/lastRun/status").asString()).isEqualTo("failed");
        assertThat(problem.toString() + load + source + log.getAll())
                .contains("was refused")
                .doesNotContain(Services.SECRET);
    }

    @ParameterizedTest
    @CsvSource({
        "25P03, UNAVAILABLE",
        "25P04, UNAVAILABLE",
        "40001, UNAVAILABLE",
        "55P03, UNAVAILABLE",
        "53200, UNAVAILABLE",
        "25006, INVALID_DEFINITION",
        "22012, INVALID_DEFINITION"
    })
    void onlyAFaultOfTheStatementIsFinal(String state, ErrorCode code) {
        cities.sql(
                Origin.POSTGRES,
                "create function $t() returns int language plpgsql as 'begin raise sqlstate ''" + state + "''; end'");
        cities.query("postgres", "select $t() as id", Map.of()).expect(201);

        cities.run("").refused(code, state);
    }

    @Test
    void aRunThatIsRefusedBeforeItReadsIsTheLastRun() {
        Pulled table = Pulled.cities(Origin.POSTGRES, "");
        table.source("postgres", "'table': '$t'").expect(201);
        table.run("").expect(201);

        table.run("?businessDate=2999-01-01").refused(ErrorCode.FUTURE_TIME);
        table.api().post("/loads", "[{\"id\": 3}]").expect(201);

        JsonNode last = table.api().get("/source").ok().path("lastRun");
        assertThat(last.path("status").asString()).isEqualTo("failed");
        assertThat(last.path("detail").asString()).contains("24 hours ahead");

        table.api().delete("/source").expect(204);
        assertThat(table.source("postgres", "'table': '$t'")
                        .json()
                        .path("lastRun")
                        .isNull())
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aMissingTableIsNamed(Origin origin) {
        origin.database();
        cities.source(origin.id(), "'table': 'nowhere'").expect(201);

        cities.run("").refused(ErrorCode.INVALID_DEFINITION, "nowhere");
        assertThat(cities.loads("status")).containsExactly("failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | select 1 as id, pg_sleep(600)::text as city
            MARIADB  | select seq as id from seq_1_to_2 where sleep(600) = 0
            POSTGRES | select seq as id, concat(repeat('x', 900000), pg_sleep(0.05)) as city from generate_series(1, 9999) seq
            """)
    void aSlowSourceGivesItsTurnUp(Origin origin, String query) {
        origin.database();
        cities.query(origin.id(), query, Map.of()).expect(201);

        cities.run("").refused(ErrorCode.UNAVAILABLE, "timed out", "stall-timeout");

        cities.api().post("/loads", "[{\"id\": 1}]").expect(201);
        assertThat(cities.loads("status")).containsExactly("failed", "applied");
    }

    @ParameterizedTest
    @EnumSource
    void badRowsEndTheReadingAtOnce(Origin origin) {
        origin.database();
        String endless = origin == Origin.POSTGRES
                ? "select 'x' || generate_series(1, 2000000000) as id"
                : "select concat('x', seq) as id from seq_1_to_2000000000";
        Pulled patient = cities.at(Services.PATIENT.api());
        patient.query(origin.id(), endless, Map.of()).expect(201);

        patient.run("").refused(ErrorCode.INVALID_VALUE, "Row 1, id");
    }
}
