package dev.hindsight.relations;

import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelationsTest {

    private static TestDimension moves(String columns, String settings) {
        TestDimension dimension = TestDimension.declare(columns, settings);
        dimension.full("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        dimension.full("2024-01-03", "id,city", "1,Bern");
        return dimension;
    }

    @Test
    void viewsShowVersionsWithTheFlatNames() {
        TestDimension d =
                moves("id:integer, city:text:6", "'validTo': 'inclusive', 'systemColumns': {'valid_to': 'end_date'}");

        assertThat(
                        d.query(
                                "select surrogate_key, id, city, previous_city, current_city, version_number, valid_from, end_date, is_current, is_deleted, deleted_at from $view order by 1"))
                .containsExactly(
                        "1 1 Oslo null Bern 1 2024-01-01 2024-01-02 false false null",
                        "2 2 Rome null Rome 1 2024-01-01 2024-01-02 false true 2024-01-03",
                        "3 1 Bern Oslo Bern 2 2024-01-03 9999-12-31 true false null");
        assertThat(d.query("select city from $view_current")).containsExactly("Bern");
        assertThat(d.query("select snapshot_date, city from $view_snapshots order by 1, 2"))
                .containsExactly("2024-01-01 Oslo", "2024-01-01 Rome", "2024-01-03 Bern");
    }

    @Test
    void type4HasACurrentTableAndAHistoryTable() {
        TestDimension d = moves("id:integer, city", "'scdType': 4");

        assertThat(d.query("select city from $view")).containsExactly("Bern");
        assertThat(d.query("select city from $view_history")).containsExactlyInAnyOrder("Oslo", "Rome", "Bern");
    }

    @Test
    void columnsAreTypedAndValuesExact() {
        TestDimension d =
                TestDimension.declare("id:decimal, n:integer, ok:boolean, day:date, at:timestamp, tags:json", "");
        d.load(
                "2024-01-01",
                "id,n,ok,day,at,tags",
                "1200,9007199254740993,true,1900-01-01,2024-01-01T12:00:00.000001+01:00,\"{\"\"a\"\":1.50}\"",
                "-0.000012345678901234567890123,,,,,");

        assertThat(
                        d.query(
                                "select id::text, n, ok, day::text, at, tags ->> 'a', pg_typeof(tags) from $view order by 1 desc"))
                .containsExactlyInAnyOrder(
                        "1200 9007199254740993 true 1900-01-01 2024-01-01T11:00:00.000001Z 1.5 jsonb",
                        "-0.000012345678901234567890123 null null null null null jsonb");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'grain': 'day', 'timeZone': 'America/New_York'",
                "'grain': 'day', 'timeZone': '-05:00', 'validTo': 'inclusive', 'endOfTime': '2020-01-01'",
                "'grain': 'second', 'timeZone': 'America/New_York', 'validTo': 'inclusive', 'endOfTime': null",
                "'grain': 'microsecond', 'timeZone': 'GMT-5', 'validTo': 'inclusive'"
            })
    void asOfGivesTheSameAnswerUnderEveryConvention(String settings) {
        TestDimension d = moves("id:integer, city", settings);

        for (String before : List.of(
                "'2024-01-02'",
                "date '2024-01-02'",
                "'2024-01-02 23:59:59.5'",
                "'2024-01-03T04:59:59Z'",
                "timestamptz '2024-01-03 04:59:59.999999+00'")) {
            assertThat(d.query("select city from $view_as_of(" + before + ")"))
                    .as(before)
                    .containsExactlyInAnyOrder("Oslo", "Rome");
        }
        for (String after : List.of(
                "'2024-01-03'",
                "'2024-01-03 00:00'",
                "'2024-01-03 06:00+01:00'",
                "now()",
                "'now'",
                "date '9999-12-31'")) {
            assertThat(d.query("select city from $view_as_of(" + after + ")"))
                    .as(after)
                    .containsExactly("Bern");
        }
    }

    @Test
    void aStarJoinOnTheKeysNeverDropsAFact() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        d.revert(d.load("2024-01-02", "id,city", "1,Wrong", "3,Never"));
        d.load("2024-01-05", "id,city", "1,Bern");
        d.api().post("/members/2/erase").expect(200);

        assertThat(d.query("select issued_key, surrogate_key, city, is_deleted from $view_keys order by 1"))
                .containsExactly(
                        "-1 null null null",
                        "1 1 Oslo false",
                        "2 null null null",
                        "3 1 Oslo false",
                        "4 null null null",
                        "5 5 Bern false");
        assertThat(d.items("/retired-keys"))
                .map(key -> key.get("surrogateKey") + ">" + key.get("resolvesTo"))
                .containsExactly("2>-1", "3>1", "4>-1");
    }

    @Test
    void awkwardNamesWork() {
        TestDimension d = TestDimension.declare(
                "order, Select:integer, camelCase, 都市, नाम, xmin, close, day",
                "'systemColumns': {'valid_from': 'From'}");
        d.full("2024-01-01", "order,select,camel case,都市,नाम,xmin,close,day", "a,1,b,東京,c,d,e,f");

        for (String relation : List.of("", "_current", "_snapshots", "_as_of('2024-01-01')")) {
            assertThat(d.query(
                            "select \"order\", \"Select\", \"camelCase\", 都市, नाम, \"xmin\", close, day, \"From\" from $view"
                                    + relation))
                    .containsExactly("a 1 b 東京 c d e f 2024-01-01");
        }
    }

    @Test
    void viewsAreReadOnlyEvenForTheirOwner() {
        TestDimension d = moves("id:integer, city", "");

        assertThatThrownBy(() -> d.execute("delete from $view"))
                .rootCause()
                .hasMessageContaining("cannot delete from view");
    }

    @Test
    void aUsersViewSurvivesNewAndRenamedColumnsAndBlocksADrop() {
        TestDimension d = moves("id:integer, city", "");
        d.execute(
                "create view public.$name_report as select city from $view_current union all select city from $view_as_of('2024-01-01') where id = 2");

        d.redefine("", "id:integer, tier, city>town", "").expect(200);

        assertThat(d.query("select * from public.$name_report")).containsExactlyInAnyOrder("Bern", "Rome");
        assertThat(d.query("select attname from pg_attribute where attrelid = '$view'::regclass order by attnum"))
                .startsWith("id", "town", "surrogate_key")
                .endsWith("tier");
        for (String query : List.of("?allowLoss=true", "?allowLoss=true&dryRun=true")) {
            d.redefine(query, "id:integer, town", "").refused(ErrorCode.INCOMPATIBLE_DEFINITION, d.name() + "_report");
        }
        d.api().delete("?confirm=" + d.name()).refused(ErrorCode.INCOMPATIBLE_DEFINITION, d.name() + "_report");
        d.execute("drop view public.$name_report");
        d.api().delete("?confirm=" + d.name()).expect(204);
    }

    @Test
    void grantsSurviveEveryRedefinition() {
        TestDimension d = TestDimension.declare("id:integer, size:integer, secret", "");
        d.load("2024-01-01", "id,size", "1,7");
        d.execute("grant select on $view_history to pg_monitor; grant select (size) on $view_current to pg_monitor");

        d.redefine("", "id:integer, size:integer, secret, tier", "").expect(200);
        d.redefine("?allowLoss=true", "id:integer, size>weight:decimal, secret", "")
                .expect(200);

        assertThat(d.query("""
                select has_table_privilege('pg_monitor', '$view_history', 'select'),
                       has_column_privilege('pg_monitor', '$view_current', 'weight', 'select'),
                       has_column_privilege('pg_monitor', '$view_current', 'secret', 'select'),
                       has_table_privilege('pg_monitor', '$view', 'select')
                """)).containsExactly("true true false false");
    }

    @Test
    void aRedefinitionWaitsForALongQueryWithoutStoppingOtherReaders() throws Exception {
        TestDimension d = moves("id:integer, city", "");
        CompletableFuture<Reply> redefinition;
        try (Connection report = TestService.shared().database().connect()) {
            report.setAutoCommit(false);
            report.createStatement().execute(d.expand("select * from $view"));
            redefinition = meanwhile(() -> d.redefine("", "id:integer, city, tier", ""));
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> !d.query("select from pg_locks where not granted and relation = '$view'::regclass")
                            .isEmpty());

            assertThat(d.query("select city from $view")).hasSize(3);
            assertThat(redefinition).isNotDone();
        }
        redefinition.join().expect(200);
    }

    @Slow
    @Test
    void aRedefinitionAndADropMakeAutovacuumGiveWay() throws SQLException {
        TestDimension d = moves("id:integer, city", "");

        againstAutovacuum(d, () -> d.redefine("", "id:integer, city, tier", "")).expect(200);
        againstAutovacuum(d, () -> d.api().delete("?confirm=" + d.name())).expect(204);
    }

    /** A test cannot start autovacuum. So this takes its lock, and gives it up when autovacuum would. */
    private static Reply againstAutovacuum(TestDimension d, Supplier<Reply> request) throws SQLException {
        CompletableFuture<Reply> reply;
        try (Connection vacuum = TestService.shared().database().connect()) {
            vacuum.setAutoCommit(false);
            vacuum.createStatement().execute(d.expand("lock table $store_version in share update exclusive mode"));
            reply = meanwhile(request);
            await().atMost(Duration.ofSeconds(25)).until(() -> !d.query("""
                    select from pg_locks where relation = '$store_version'::regclass
                        and waitstart < clock_timestamp() - current_setting('deadlock_timeout')::interval
                    """).isEmpty());

            assertThat(d.query("select city from $view")).hasSize(3);
            assertThat(reply).isNotDone();
        }
        return reply.join();
    }
}
