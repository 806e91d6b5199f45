package dev.hindsight.source;

import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class SyncFlagTest {

    static final String FLAGGED = "'table': '$t', 'syncFlag': {'column': 'synced', 'pending': 0, 'done': 1}";

    private static Pulled flagged(Origin origin) {
        Pulled cities = Pulled.cities(origin, "");
        cities.sql(origin, "alter table $t add synced int default 0");
        cities.source(origin.id(), FLAGGED).expect(201);
        return cities;
    }

    static List<String> pending(Pulled pulled, Origin origin) {
        return origin.column(pulled.named("select id from $t where synced = 0 order by id"));
    }

    @ParameterizedTest
    @EnumSource
    void pendingRowsAreLoadedAndThenMarked(Origin origin) {
        Pulled cities = flagged(origin);
        cities.sql(origin, "insert into $t values (3, 'Bern', 1), (4, 'Kyiv', 9)");

        cities.run("?dryRun=true").expect(200);
        assertThat(pending(cities, origin)).containsExactly("1", "2");

        cities.run("").expect(201);
        assertThat(cities.cities()).containsExactly("Oslo", "Rome");
        assertThat(origin.column(cities.named("select synced from $t order by id")))
                .containsExactly("1", "1", "1", "9");
        assertThat(cities.run("").expect(201).json().path("rows").asInt()).isZero();
    }

    @Test
    void aViewThatComputesTimesIsMarkedOutsideUtc() throws SQLException {
        Origin origin = Origin.MARIADB;
        Pulled cities = Pulled.cities(origin, ", 'timeZone': '+05:00'");
        cities.sql(
                origin,
                "alter table $t add synced int default 0, add changed timestamp null default '2024-07-01 22:00',"
                        + " add touched datetime on update now()",
                "create view $t_v as select id, city, synced, coalesce(changed, now()) as at, date(changed) as day from $t");
        cities.source("mariadb-east", FLAGGED.replace("$t", "$t_v") + ", 'unknown': 'ignore'")
                .expect(201);

        try (Connection change = origin.begin(cities.named("update $t set city = 'Bern' where id = 2"))) {
            CompletableFuture<JsonNode> run = meanwhile(cities::pull);
            await().until(() -> cities.loads("status").contains("applied"));
            change.commit();
            run.join();
        }

        assertThat(pending(cities, origin)).containsExactly("2");
        assertThat(origin.column(cities.named(
                        "select round(timestampdiff(minute, utc_timestamp(), touched) / 60) from $t where id = 1")))
                .as("the hours by which the server's own writes are ahead of UTC")
                .containsExactly("5");
    }

    @Test
    void aRunInTheBackgroundSetsItsFlagsToo() {
        Origin origin = Origin.POSTGRES;
        Pulled cities = flagged(origin);

        Reply accepted = cities.api()
                .header("Prefer", "respond-async")
                .post("/source/runs")
                .expect(202);

        assertThat(accepted.header("Location"))
                .endsWith("/loads/" + accepted.json().get("id"));
        await().until(() -> pending(cities, origin).isEmpty());
        assertThat(cities.cities()).containsExactly("Oslo", "Rome");
    }

    /** The change is one that MariaDB's collation calls none. */
    @ParameterizedTest
    @EnumSource
    void aRowThatChangesInBetweenStaysPending(Origin origin) throws SQLException {
        Pulled cities = flagged(origin);

        try (Connection writer = origin.begin(cities.named("update $t set city = 'ROME' where id = 2"))) {
            var run = meanwhile(() -> cities.run(""));
            await().until(cities::cities, List.of("Oslo", "Rome")::equals);
            writer.commit();
            run.join().expect(201);
        }

        assertThat(pending(cities, origin)).containsExactly("2");
        cities.run("").expect(201);
        assertThat(cities.cities()).containsExactly("Oslo", "ROME");
        assertThat(pending(cities, origin)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void flagsThatCannotBeSetLeaveTheLoadStanding(Origin origin) {
        Pulled cities = flagged(origin);
        cities.sql(origin, "alter table $t add constraint never_done check (synced = 0)");

        cities.run("").expect(201);

        assertThat(pending(cities, origin)).containsExactly("1", "2");
        assertThat(cities.api().get("/source").ok().at("/lastRun/detail").asString())
                .contains("not all flags were set", "never_done");
    }

    @Test
    void aRunLeavesTheFlagsToOneThatHasLoadedSince() throws SQLException {
        Pulled cities = flagged(Origin.POSTGRES);
        cities.sql(
                Origin.POSTGRES,
                "create sequence $t_updates",
                "create function $t() returns trigger language plpgsql"
                        + " as 'begin perform nextval(''$t_updates''); return null; end'",
                "create trigger counted after update on $t execute function $t()");

        try (Connection lock = Origin.POSTGRES.begin(cities.named("lock $t"))) {
            var first = meanwhile(() -> cities.run(""));
            await().until(() -> cities.loads("status"), List.of("running")::equals);
            var second = meanwhile(() -> cities.run(""));
            await().until(() -> cities.loads().size() == 2);
            lock.rollback();
            first.join().expect(201);
            assertThat(second.join().expect(201).json().path("rows").asInt()).isEqualTo(2);
        }

        assertThat(pending(cities, Origin.POSTGRES)).isEmpty();
        assertThat(Origin.POSTGRES.column(cities.named("select last_value from $t_updates")))
                .containsExactly("1");
    }

    @Test
    void aCommittedRunSucceedsThoughTheCatalogFailsAfterIt() throws SQLException {
        Pulled cities = flagged(Origin.POSTGRES);
        JdbcClient catalog = Services.PATIENT.jdbc();
        String dimension = catalog.sql("select id from hindsight.dimension where name = ?")
                .param(cities.name())
                .query(String.class)
                .single();
        catalog.sql("alter table hindsight.source add check (dimension_id <> " + dimension
                        + " or flag_failure is null)")
                .update();

        try (Connection writer = Origin.POSTGRES.begin(cities.named("update $t set city = 'Bern' where id = 2"))) {
            var run = meanwhile(() -> cities.run(""));
            await().until(cities::cities, List.of("Oslo", "Rome")::equals);
            // Ends the session that holds the turn in which the flags are being set.
            await().until(() ->
                    !catalog.sql("""
                                    select pg_terminate_backend(pid) from pg_stat_activity
                                    where datname = current_database() and state = 'idle in transaction'
                                      and backend_xid = (select xmax from hindsight.dimension where name = ?)
                                    """).param(cities.name()).query().listOfRows().isEmpty());
            writer.commit();

            assertThat(run.join().expect(201).json().path("status").asString()).isEqualTo("applied");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRowWithANullInItsKeyIsMarked(Origin origin) {
        Pulled pulled = Pulled.declare(
                Services.PATIENT.api(),
                List.of("id", "site"),
                "'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'site', 'nullable': true}, {'name': 'city'}]");
        pulled.sql(
                origin,
                "create table $t (id int, site varchar(9), city varchar(9), synced int default 0)",
                "insert into $t values (1, null, 'Oslo', 0), (2, 'a', 'Rome', 0)");
        pulled.source(origin.id(), FLAGGED).expect(201);

        pulled.pull();

        assertThat(pending(pulled, origin)).isEmpty();
    }

    @Test
    void aRefusedLoadMarksNothing() {
        Pulled cities = flagged(Origin.POSTGRES);
        cities.sql(Origin.POSTGRES, "alter table $t alter id type numeric", "insert into $t values (2.5, 'Bern')");

        cities.run("").refused(ErrorCode.INVALID_VALUE);

        assertThat(pending(cities, Origin.POSTGRES)).hasSize(3);
    }

    @Test
    void anErasedMembersRowIsSkippedAndMarked() {
        Pulled cities = flagged(Origin.POSTGRES);
        cities.run("").expect(201);
        cities.api().post("/members/1/erase").expect(200);
        cities.sql(Origin.POSTGRES, "update $t set synced = 0");

        assertThat(cities.run("").expect(201).json().path("suppressed").asInt()).isEqualTo(1);
        assertThat(cities.cities()).containsExactly("Rome");
        assertThat(pending(cities, Origin.POSTGRES)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POSTGRES | boolean       | false | false | true
            POSTGRES | boolean       | false | 0     | 1
            POSTGRES | char(1)       | 'N'   | 'N'   | 'Y'
            POSTGRES | text          | null  | null  | 'sent'
            MARIADB  | boolean       | false | false | true
            MARIADB  | bit(1)        | 0     | 0     | 1
            MARIADB  | enum('0','1') | '0'   | 0     | 1
            MARIADB  | char(1)       | 'N'   | 'N'   | 'Y'
            """)
    void aFlagMayBeOfAnyPlainType(Origin origin, String type, String stored, String pending, String done) {
        Pulled cities = Pulled.cities(origin, "");
        cities.sql(origin, "alter table $t add synced " + type + " default " + stored);
        cities.source(
                        origin.id(),
                        "'table': '$t', 'syncFlag': {'column': 'SYNCED', 'pending': %s, 'done': %s}"
                                .formatted(pending, done))
                .expect(201);

        assertThat(cities.run("").expect(201).json().path("rows").asInt()).isEqualTo(2);
        assertThat(cities.run("").expect(201).json().path("rows").asInt()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aFlagThatDoesNotFitTheTableFailsTheLoad(Origin origin) {
        Pulled cities = flagged(origin);

        cities.source(origin.id(), FLAGGED.replace("synced", "sent")).expect(200);
        cities.run("").refused(ErrorCode.INVALID_DEFINITION, "syncFlag.column", "synced");
        cities.source(origin.id(), FLAGGED.replace("0", "'N'")).expect(200);
        cities.run("").refused(ErrorCode.INVALID_DEFINITION, "Give a number");
    }

    @ParameterizedTest
    @EnumSource
    void manyRowsUnderAwkwardNamesAndACompositeKeyAreAllMarked(Origin origin) {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'ignoredColumns': ['order']");
        boolean postgres = origin == Origin.POSTGRES;
        String mode = postgres ? "select" : "set sql_mode = 'ANSI_QUOTES'";
        String table = "\"$t.`a\"\"?\"";
        cities.sql(
                origin,
                mode,
                "create table %s (\"Order\" %s, id int, \"Ci`\"\"ty?\" text, \"is sent\" int, primary key (\"Order\", id))"
                        .formatted(table, postgres ? "bytea" : "binary(2)"),
                "insert into %s select %s, seq, 'Oslo', 0 from %s"
                        .formatted(table, postgres ? "'\\xff00'" : "x'ff00'", origin.numbers(1100)));
        String schema = origin.column(postgres ? "select 'public'" : "select database()")
                .get(0);
        cities.api()
                .put(
                        "/source",
                        Map.of(
                                "connection", origin.id(),
                                "table", schema + "." + cities.named(table),
                                "syncFlag", Map.of("column", "is sent", "pending", 0, "done", 1)))
                .expect(201);

        assertThat(cities.run("").expect(201).json().at("/members/new").asInt()).isEqualTo(1100);
        assertThat(cities.cities()).containsOnly("Oslo");
        assertThat(cities.run("").expect(201).json().path("rows").asInt()).isZero();
    }
}
