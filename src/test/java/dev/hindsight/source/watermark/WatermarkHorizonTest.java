package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.source.Services;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
