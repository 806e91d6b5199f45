package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.source.Services;
import dev.hindsight.testing.MovableClock;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class WatermarkHorizonTest {

    private static final Origin ORIGIN = Origin.POSTGRES;

    private static Pulled table(String fields, String watermark, String rows) {
        Pulled pulled = Pulled.declare(Pulled.CITIES + ", 'grain': 'day'" + fields);
        pulled.sql(ORIGIN, "create table $t (id int, city text, u timestamp)", "insert into $t values " + rows);
        pulled.source("postgres", "'table': '$t', 'watermark': " + watermark).expect(201);
        return pulled;
    }

    private static void forget(Pulled pulled) {
        pulled.api().post("/forget?before=2024-03-01&confirm=" + pulled.name()).ok();
    }

    private static String journal(Pulled pulled) {
        JdbcClient jdbc = Services.PATIENT.jdbc();
        long id = jdbc.sql("select id from hindsight.dimension where name = ?")
                .param(pulled.name())
                .query(Long.class)
                .single();
        return jdbc.sql("select encode(statement, 'escape') from hindsight_store.d" + id + "_journal")
                .query(String.class)
                .list()
                .toString();
    }

    private static Stream<String> versions(Pulled pulled) {
        return pulled.api()
                .get("/versions?select=city,valid_from&format=csv")
                .text()
                .lines()
                .skip(1);
    }

    @Test
    void aFirstRunByTheRowsOwnTimeStartsOldRowsAtTheHorizon() {
        Pulled pulled = table(
                ", 'effectiveColumn': 'u'",
                "{'column': 'u'}",
                "(1, 'Hidden', '2020-01-01'), (1, 'Oslo', '2021-01-01'), (1, 'Bern', '2024-04-01'), (2, 'Rome', '2020-01-01')");
        forget(pulled);

        JsonNode first = pulled.pull();

        assertThat(versions(pulled)).containsExactly("Oslo,2024-03-01", "Bern,2024-04-01", "Rome,2024-03-01");
        assertThat(pulled.api().get("/members/1/observations").text()).doesNotContain("Hidden");
        pulled.revert(first);
        assertThat(versions(pulled)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'effectiveColumn': 'u'"})
    void theLookbackPassesOverRowsThatWereLoadedForATimeBeforeIt(String fields) {
        Pulled pulled = table(
                fields + (fields.isEmpty() ? ", 'ignoredColumns': ['u']" : ""),
                "{'column': 'id', 'lookback': 10}",
                "(1, 'Oslo', '2024-01-01')");
        pulled.run("?businessDate=2024-01-01").expect(201);
        forget(pulled);
        pulled.sql(ORIGIN, "insert into $t values (2, 'Rome', '2024-04-01')");

        pulled.run("?businessDate=2024-04-01").expect(201);
        pulled.pull();

        assertThat(versions(pulled)).containsExactly("Oslo,2024-01-01", "Rome,2024-04-01");
    }

    @Test
    void theWatermarkLosesThePositionOfAMemberThatIsGone() {
        Pulled pulled =
                table(", 'ignoredColumns': ['u']", "{'column': 'id'}", "(1, 'Oslo', null), (987654321, 'Rome', null)");
        pulled.run("?businessDate=2024-01-01").expect(201);
        pulled.sql(ORIGIN, "insert into $t values (987654322, 'Lima', null)");
        pulled.run("?businessDate=2024-01-02").expect(201);
        pulled.api()
                .post(
                        "/loads?effectiveAt=2024-02-01",
                        "[{\"id\": 987654321, \"_deleted\": true}, {\"id\": 987654322, \"_deleted\": true}]")
                .expect(201);

        forget(pulled);
        pulled.pull();
        pulled.pull();

        assertThat(versions(pulled)).containsExactly("Oslo,2024-01-01");
        assertThat(Services.PATIENT
                        .jdbc()
                        .sql("""
        select reached || encode(known_rows, 'escape') from hindsight.watermark
        where dimension_id = (select id from hindsight.dimension where name = ?)
        """)
                        .param(pulled.name())
                        .query(String.class)
                        .list())
                .hasSize(3)
                .noneMatch(stored -> stored.contains("98765432"));
        pulled.sql(ORIGIN, "insert into $t values (987654323, 'Pune', null)");
        pulled.pull();
        assertThat(pulled.cities()).containsExactly("Oslo", "Pune");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'ignoredColumns': ['u']", "'effectiveColumn': 'u'"})
    void anErasureOfSomebodyElseBringsNoForgottenRowBack(String fields) {
        Pulled pulled = table(
                ", " + fields,
                "{'column': 'id', 'lookback': 10}",
                "(1, 'Oslo', '2024-01-01'), (2, 'Rome', '2024-01-01'), (3, 'Gone', '2024-01-01')");
        pulled.run("?businessDate=2024-01-01").expect(201);
        pulled.api()
                .post("/loads", "[{\"id\": 3, \"_deleted\": true, \"_effective_at\": \"2024-02-01\"}]")
                .expect(201);
        forget(pulled);
        pulled.pull();

        pulled.api().post("/members/1/erase").ok();
        pulled.pull();

        assertThat(versions(pulled)).containsExactly("Rome,2024-01-01");
    }

    @Test
    void theLookbackDoesNotStoreAForgottenChangeAgain() {
        Pulled pulled = Pulled.declare(Pulled.CITIES + ", 'grain': 'day'");
        pulled.sql(
                ORIGIN,
                "create table $t (id int, city text, _sequence int)",
                "insert into $t values (1, 'Hidden', 1), (1, 'Oslo', 2)");
        pulled.source("postgres", "'table': '$t', 'watermark': {'column': '_sequence', 'lookback': 10}")
                .expect(201);
        pulled.run("?businessDate=2024-01-01").expect(201);
        forget(pulled);
        pulled.sql(ORIGIN, "insert into $t values (2, 'Rome', 3)");

        pulled.run("?businessDate=2024-04-01").expect(201);

        assertThat(versions(pulled)).containsExactly("Oslo,2024-01-01", "Rome,2024-04-01");
        assertThat(journal(pulled)).contains("Rome").doesNotContain("Hidden");
    }

    @Slow
    @Test
    void aTableThatShowsThePresentDoesNotNameAMemberThatIsGoneAgain() {
        // Such a table's loads hold from the moment of reading, so only a clock that is set back gives old ones.
        var clock = new MovableClock();
        clock.set("2024-02-02T12:00:00Z");
        try (TestService service =
                TestService.start(TestDatabase.fresh(), ORIGIN.database().asConnection("postgres"), clock)) {
            Pulled pulled = Pulled.declare(service.api(), Pulled.CITIES + ", 'grain': 'day', 'effectiveColumn': 'u'");
            pulled.sql(
                    ORIGIN,
                    "create table $t (id int, city text, u timestamp, _deleted boolean)",
                    "insert into $t values (1, 'Oslo', '2024-01-01', false), (2, 'Rome', '2024-01-01', false)");
            pulled.source("postgres", "'table': '$t', 'watermark': {'column': 'u'}")
                    .expect(201);
            pulled.pull();
            pulled.sql(ORIGIN, "update $t set _deleted = true, u = '2024-02-01' where id = 2");
            pulled.pull();
            clock.set("2024-04-02T12:00:00Z");
            forget(pulled);
            pulled.sql(ORIGIN, "insert into $t values (3, 'Lima', '2024-04-01', false)");

            pulled.pull();

            assertThat(versions(pulled)).containsExactly("Oslo,2024-01-01", "Lima,2024-04-01");
            pulled.api().get("/members/2/observations").refused(ErrorCode.NOT_FOUND);
        }
    }

    @Test
    void anOldRowThatWasNeverLoadedIsRefusedOrSetAside() {
        Pulled pulled = table(
                ", 'effectiveColumn': 'u'", "{'column': 'id'}", "(1, 'Oslo', '2024-01-01'), (2, 'Rome', '2024-04-01')");
        forget(pulled);

        pulled.run("").refused(ErrorCode.BEFORE_HORIZON);
        pulled.source("postgres", "'table': '$t', 'watermark': {'column': 'id'}, 'maxRejects': 1")
                .ok();
        pulled.pull();

        assertThat(versions(pulled)).containsExactly("Rome,2024-04-01");
    }
}
