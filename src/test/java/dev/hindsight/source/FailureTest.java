package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.ErrorCode;
import dev.hindsight.remote.ConnectionSettings;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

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
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/x?password=p%40ss;word&ssl=true",
                "jdbc:mariadb://db/x?user=me&keyStorePassword=p@ss;word",
                "jdbc:sqlserver://db;Password={p@ss;word};user=me"
            })
    void aPasswordInTheUrlIsHiddenWhereverItIsQuoted(String url) {
        var login = new ConnectionSettings(url, "me", "other");

        assertThat(login.redact("Bad " + url + ": p@ss;word, other")).isEqualTo("Bad ***: ***, ***");
        assertThat(login.toString()).doesNotContain("word", "other");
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
