package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class SourceTest {

    @ParameterizedTest
    @EnumSource
    void aTableIsPulledAsALoad(Origin origin) {
        Pulled cities = Pulled.cities(origin, "");
        cities.source(origin.id(), "'table': '$t', 'mode': 'full'").expect(201);

        assertThat(cities.run("?dryRun=true").ok().path("sample")).hasSize(2);
        assertThat(cities.loads()).isEmpty();
        assertThat(cities.api().get("/source").ok().path("lastRun").isNull()).isTrue();

        cities.run("").expect(201);
        cities.sql(origin, "delete from $t where id = 1", "update $t set city = 'Bern'");
        Reply second = cities.run("?label=nightly").expect(201);

        assertThat(second.json().path("members"))
                .isEqualTo(Api.json("{\"new\": 0, \"updated\": 1, \"deleted\": 1, \"unchanged\": 0}"));
        assertThat(cities.cities()).containsExactly("Bern");
        assertThat(Services.PATIENT.api().get(second.header("Location")).ok()).isEqualTo(second.json());
        JsonNode last = cities.api().get("/source").ok().path("lastRun");
        assertThat(last.path("loadId")).isEqualTo(second.json().path("id"));
        assertThat(last.path("status").asString()).isEqualTo("applied");

        cities.sql(origin, "delete from $t");
        cities.run("").refused(ErrorCode.MASS_DELETE);
        cities.run("?allowMassDelete=true").expect(201);
        assertThat(cities.cities()).isEmpty();
    }

    @Test
    void aMysqlUrlIsServedToo() {
        Pulled cities = Pulled.cities(Origin.MARIADB, "");
        cities.source("mysql", "'table': '$t'").expect(201);
        cities.run("").expect(201);

        assertThat(cities.cities()).containsExactly("Oslo", "Rome");
    }

    @Test
    void aSourceIsDeclaredReadAndRemoved() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, "");
        cities.api().get("/source").refused(ErrorCode.NOT_FOUND, "no source");
        cities.run("").refused(ErrorCode.NOT_FOUND, "no source");

        JsonNode declared = cities.source("postgres", "'table': '$t', 'schedule': '0 0 2 29 2 *', 'missing': 'null'")
                .expect(201)
                .json();
        assertThat(declared.path("mode").asString()).isEqualTo("incremental");
        assertThat(declared.path("missing").asString()).isEqualTo("null");
        assertThat(declared.path("nextRun").asString()).endsWith("-02-29T02:00:00Z");
        assertThat(cities.api().put("/source", declared).ok()).isEqualTo(declared);
        assertThat(cities.source("postgres", "'table': '$t'")
                        .ok()
                        .path("nextRun")
                        .isNull())
                .isTrue();

        cities.api().delete("/source").expect(204);
        cities.api().delete("/source").refused(ErrorCode.NOT_FOUND);
        cities.source("postgres", "'table': '$t'").expect(201);
        cities.api().delete("?confirm=" + cities.name()).expect(204);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            postgres  | 'tabel': 't'                                                       | tabel is not a field
            postgres  | 'table': 't', 'url': 'jdbc:postgresql:x'                           | url is not a field
            elsewhere | 'table': 't'                                                       | no connection 'elsewhere'
            no-driver | 'table': 't'                                                       | must start with jdbc:postgresql:
            postgres  | 'mode': 'full'                                                     | either table or query
            postgres  | 'table': 't', 'query': 'select 1'                                  | either table or query
            postgres  | 'table': 't; drop table t'                                         | table is
            postgres  | 'table': ['t']                                                     | must be text
            postgres  | 'query': 'select \\u0000'                                          | NUL
            postgres  | 'query': 'delete from t'                                           | one SELECT
            postgres  | 'table': 't', 'mode': 'all'                                        | one of incremental, full
            postgres  | 'table': 't', 'businessDateOffset': 1.5                            | a whole number
            postgres  | 'table': 't', 'businessDateOffset': 99999999999                    | a whole number
            postgres  | 'table': 't', 'businessDateOffset': 7                              | Yesterday is -1
            postgres  | 'table': 't', 'schedule': '0 2 * * *'                              | six fields
            postgres  | 'table': 't', 'schedule': '0 0 2 30 2 *'                           | never comes
            postgres  | 'table': 't', 'syncFlag': {'colum': 'f'}                           | syncFlag.colum is not a field
            postgres  | 'table': 't', 'syncFlag': {'column': 'f', 'done': 1}               | syncFlag.pending is missing
            postgres  | 'table': 't', 'syncFlag': {'column':'f','pending':0,'done':null}   | syncFlag.done is missing
            postgres  | 'table': 't', 'syncFlag': {'column':'f','pending':[],'done':1}     | whole number, text or
            postgres  | 'table': 't', 'syncFlag': {'column':'f','pending':1,'done':1}      | must differ
            postgres  | 'query': 'table t', 'syncFlag': {'column':'f','pending':0,'done':1} | needs a table
            postgres  | 'table': 't', 'mode': 'full', 'syncFlag': {'column':'f','pending':0,'done':1}   | would delete
            postgres  | 'table': 't', 'mode': 'reload', 'syncFlag': {'column':'f','pending':0,'done':1} | would delete
            postgres  | 'table': 't', 'mode': 'full', 'watermark': {'column': 'w'}         | would delete
            postgres  | 'table': 't', 'mode': 'reload', 'watermark': {'column': 'w'}       | would delete
            postgres  | 'table': 't', 'mode': 'import', 'watermark': {'column': 'w'}       | would delete
            postgres  | 'table': 't', 'mode': 'correction', 'watermark': {'column': 'w'}   | would undo
            postgres  | 'table': 't', 'watermark': {'lookback': 1}                         | watermark.column is missing
            postgres  | 'table': 't', 'watermark': {'column': 'w', 'lookback': '10m'}      | PT10M
            postgres  | 'table': 't', 'watermark': {'column': 'w', 'lookback': '-PT1M'}    | negative
            postgres  | 'table': 't', 'watermark': {'column': 'w', 'lookback': -1}         | negative
            postgres  | 'table': 't', 'watermark': {'column':'w'}, 'syncFlag': {'column':'f','pending':0,'done':1} | Keep one
            postgres  | 'table': 't', 'fromColumn': 'since'                                | fromColumn is not for mode=incremental
            postgres  | 'table': 't', 'mode': 'full', 'nulls': 'keep'                      | nulls is not for mode=full
            postgres  | 'table': 't', 'maxRejects': -1                                     | Give 0 to
            postgres  | 'table': 't', 'openEnd': 'never'                                   | Give a date
            postgres  | 'table': 't', 'feed': 'erp'                                        | in the URL
            """)
    void aFaultyDefinitionIsRefused(String connection, String fields, String naming) {
        Pulled cities = Pulled.declare(Pulled.CITIES);

        cities.source(connection, fields).refused(ErrorCode.INVALID_DEFINITION, naming);
        cities.api().get("/source").refused(ErrorCode.NOT_FOUND);
    }

    @Test
    void aBodyThatIsNoSourceIsRefused() {
        Api api = Pulled.declare(Pulled.CITIES).api();

        api.put("/source", "{").refused(ErrorCode.MALFORMED_BODY);
        api.put("/source", "").refused(ErrorCode.MALFORMED_BODY, "empty");
        api.put("/source", "{}").refused(ErrorCode.INVALID_DEFINITION, "connection is missing");
        api.put("/source", " ".repeat(1_100_000)).refused(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void connectionsAreListedByIdAlone() {
        assertThat(Services.PATIENT.api().get("/api/v1/connections").items())
                .contains(Api.json("{\"id\": \"postgres\"}"))
                .allSatisfy(connection -> assertThat(connection.propertyNames()).containsExactly("id"));
    }

    @Slow
    @Test
    void theOpenApiDocumentShowsTheAnswerAsItIs() {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        JsonNode answer = cities.source("postgres", "'table': 't'").json();
        JsonNode document = Services.PATIENT.api().get("/v3/api-docs").ok();

        assertThat(document.at("/components/schemas/SourceReport/properties").propertyNames())
                .containsExactlyInAnyOrderElementsOf(answer.propertyNames());
    }

    @ParameterizedTest
    @EnumSource
    void theBusinessDateIsBoundAndIsTheLoadsTime(Origin origin) {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'grain': 'day', 'timeZone': 'Pacific/Kiritimati'");
        String query = """
                select 1 as id, concat(':businessDate ', :businessDate) as city -- or :businessDate?
                where :businessDate > date '2000-01-01';
                """;
        cities.query(origin.id(), query, Map.of("businessDateOffset", -1)).expect(201);

        assertThat(cities.run("?businessDate=2024-03-01")
                        .expect(201)
                        .json()
                        .path("effectiveAt")
                        .asString())
                .isEqualTo("2024-03-01");
        assertThat(cities.cities()).containsExactly(":businessDate 2024-03-01");

        ZoneId zone = ZoneId.of("Pacific/Kiritimati");
        LocalDate before = LocalDate.now(zone).minusDays(1);
        String yesterday = cities.run("").expect(201).json().path("effectiveAt").asString();
        assertThat(LocalDate.parse(yesterday))
                .isBetween(before, LocalDate.now(zone).minusDays(1));
        assertThat(cities.cities()).containsExactly(":businessDate " + yesterday);

        cities.run("?businessDate=2024-02-30").refused(ErrorCode.INVALID_PARAMETER, "businessDate");
    }

    @ParameterizedTest
    @EnumSource
    void aQueryCannotWrite(Origin origin) {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        cities.sql(origin, "create sequence $t");
        String next = origin == Origin.POSTGRES ? "nextval('$t')" : "nextval($t)";
        cities.query(origin.id(), "select " + next + " as id", Map.of()).expect(201);

        assertThat(cities.run("")
                        .refused(ErrorCode.INVALID_DEFINITION)
                        .path("detail")
                        .asString())
                .containsPattern("(?i)read.only");
    }

    @ParameterizedTest
    @EnumSource
    void theSourceCarriesItsWaysThrough(Origin origin) {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        cities.sql(
                origin,
                "create table $t (seq int primary key, id int, city varchar(20), scan text)",
                "insert into $t values (2, 1, 'Rome', ''), (1, 1, 'Oslo', '')");
        cities.source(origin.id(), "'table': '$t', 'unknown': 'ignore', 'duplicates': 'last'")
                .expect(201);

        cities.run("?unknown=refuse").refused(ErrorCode.UNKNOWN_COLUMN, "seq");
        cities.run("").expect(201);
        assertThat(cities.cities()).containsExactly("Rome");
    }

    @Test
    void aRepeatWithTheSameKeyReadsNothing() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, "");
        cities.source("postgres", "'table': '$t'").expect(201);
        Api keyed = cities.api().header("Idempotency-Key", "night-1");
        JsonNode first = keyed.post("/source/runs").expect(201).json();
        cities.sql(Origin.POSTGRES, "drop table $t");

        assertThat(keyed.post("/source/runs").expect(201).json()).isEqualTo(first);
        keyed.post("/source/runs?businessDate=2024-01-01").refused(ErrorCode.IDEMPOTENCY_MISMATCH);
    }
}
