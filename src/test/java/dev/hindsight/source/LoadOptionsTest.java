package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a source's loads share with uploads: imports, sequences, guards and defaults. */
class LoadOptionsTest {

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, date, infinity",
        "POSTGRES, timestamp, infinity",
        "POSTGRES, timestamptz, infinity",
        "MARIADB, datetime, 9999-12-31"
    })
    void aHistoryTableIsImportedWithItsKeys(Origin origin, String type, String open) {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'grain': 'day'");
        cities.sql(
                origin,
                origin == Origin.POSTGRES ? "set time zone 'UTC'" : "do 0",
                "create table $t (sk int, id int, city text, since date, till " + type + ")",
                "insert into $t values (70, 1, 'Oslo', '2020-01-01', '2020-12-31 12:00'), (50, 1, 'Bern', '2021-01-01', '"
                        + open + "')");
        cities.source(
                        origin.id(),
                        "'table': '$t', 'mode': 'import', 'fromColumn': 'since', 'toColumn': 'till', 'surrogateKeyColumn': 'sk'")
                .expect(201);

        cities.run("").refused(ErrorCode.AMBIGUOUS_END);
        JsonNode report = cities.run("?toInclusive=true").expect(201).json();

        assertThat(report.at("/keys/kept").asInt()).isEqualTo(2);
        assertThat(cities.api().get("/versions").items())
                .map(version -> version.path("surrogateKey") + " "
                        + version.path("validFrom").asString())
                .containsExactly("70 2020-01-01", "50 2021-01-01");
        assertThat(cities.cities()).containsExactly("Bern");
    }

    /** As decimal digits, 0x10 would be ten and 0x0f no number at all. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | bytea     | '\\x0010' | '\\x000f'
            POSTGRES | pg_lsn    | '1/0'     | '0/FFFFFFFF'
            MARIADB  | binary(2) | x'0010'   | x'000f'
            """)
    void aLogPositionOrdersTheRows(Origin origin, String type, String higher, String lower) {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'sequenceColumn': ['epoch', 'lsn']");
        cities.sql(
                origin,
                "create table $t (id int, city text, epoch int, lsn " + type + ")",
                "insert into $t values (1, 'Bern', 1, %s), (1, 'Oslo', 1, %s), (2, 'Rome', null, null)"
                        .formatted(higher, lower));
        cities.source(origin.id(), "'table': '$t'").expect(201);

        cities.pull();

        assertThat(cities.cities()).containsExactly("Bern", "Rome");
    }

    @Test
    void aBinarySequenceThatIsAColumnTooKeepsItsText() {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'sequenceColumn': 'city'");
        cities.query("postgres", "select 1 as id, '\\x0a'::bytea as city", Map.of())
                .expect(201);

        cities.pull();

        assertThat(cities.cities()).containsExactly("0a");
    }

    @Test
    void aColumnThatCameBlankNeedsAllowMassUpdate() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, "");
        cities.sql(Origin.POSTGRES, "insert into $t select generate_series(3, 12), 'Bern'");
        cities.source("postgres", "'table': '$t', 'mode': 'full'").expect(201);
        cities.pull();
        cities.sql(Origin.POSTGRES, "update $t set city = null");

        cities.run("").refused(ErrorCode.MASS_UPDATE);
        assertThat(cities.run("?allowMassUpdate=true")
                        .expect(201)
                        .json()
                        .at("/members/updated")
                        .asInt())
                .isEqualTo(12);
    }

    @Test
    void textIsReadByTheFeedsDefaults() {
        Pulled pulled = Pulled.declare("""
                'loadDefaults': {'nullValue': 'N/A', 'dateOrder': 'dmy', 'decimalSeparator': ','},
                'columns': [{'name': 'id'}, {'name': 'city'}, {'name': 'day', 'type': 'date'},
                            {'name': 'written', 'type': 'decimal'}, {'name': 'typed', 'type': 'decimal'}]
                """);
        String query = "select 1 as id, 'N/A' as city, '03/05/2023' as day, '1.234' as written, 1.234 as typed";
        pulled.query("postgres", query, Map.of()).expect(201);

        pulled.pull();

        assertThat(pulled.api().get("/members/1").ok().path("attributes"))
                .isEqualTo(Api.json("{\"city\": null, \"day\": \"2023-05-03\", \"written\": 1234, \"typed\": 1.234}"));
    }

    @Test
    void aRunOutranksItsSourceWhichOutranksTheDefaults() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, ", 'loadDefaults': {'nulls': 'keep', 'delimiter': ';'}");
        cities.source("postgres", "'table': '$t'").expect(201);
        cities.pull();
        cities.sql(Origin.POSTGRES, "update $t set city = null where id = 1");

        assertThat(cities.pull().at("/members/updated").asInt()).isZero();
        cities.source("postgres", "'table': '$t', 'nulls': 'overwrite'").expect(200);
        assertThat(cities.run("?nulls=keep")
                        .expect(201)
                        .json()
                        .at("/members/updated")
                        .asInt())
                .isZero();
        assertThat(cities.pull().at("/members/updated").asInt()).isEqualTo(1);
    }
}
