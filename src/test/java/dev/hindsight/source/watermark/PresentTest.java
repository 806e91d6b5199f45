package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A watermark on the rows' own time reads the table as it is now. */
class PresentTest {

    private static final Origin ORIGIN = Origin.POSTGRES;
    private static final String BY_TIME = "'table': '$t', 'watermark': {'column': 'u'}";

    private static Pulled plans(String row) {
        Pulled plans = Pulled.declare(Pulled.CITIES + ", 'grain': 'day', 'effectiveColumn': 'u'");
        plans.sql(ORIGIN, "create table $t (id int, city text, u timestamp)", "insert into $t values " + row);
        return plans;
    }

    private static void upload(Pulled plans, String parameters, String rows) {
        plans.api().post("/loads?" + parameters, rows.replace('\'', '"')).expect(201);
    }

    @Test
    void aChangeThatAFullRunCouldNotSeeBecomesCurrent() throws SQLException {
        Pulled plans = plans("(1, 'free', '2024-01-01')");
        plans.source("postgres", "'table': '$t', 'mode': 'full'").expect(201);
        try (Connection open = ORIGIN.begin(plans.named("update $t set city = 'gold', u = timezone('UTC', now())"))) {
            plans.pull();
            open.commit();
        }

        plans.source("postgres", BY_TIME).expect(200);
        plans.pull();
        plans.pull();

        assertThat(plans.cities()).containsExactly("gold");
    }

    @Test
    void aRowThatRepeatsTheCurrentValuesChangesNoHistory() {
        Pulled plans = plans("(1, 'team', '2024-01-15')");
        upload(plans, "mode=import", """
                [{'id': 1, 'city': 'free', 'valid_from': '2024-01-01', 'valid_to': '2024-02-01'},
                 {'id': 1, 'city': 'plus', 'valid_from': '2024-02-01', 'valid_to': '2024-03-01'},
                 {'id': 1, 'city': 'team', 'valid_from': '2024-03-01', 'valid_to': null}]
                """);

        plans.source("postgres", BY_TIME).expect(201);
        plans.pull();

        assertThat(plans.history(1)).containsExactly("free", "plus", "team");
    }

    @Test
    void aLogOfChangesGivesOneHistoryHoweverItsRowsFallIntoRuns() {
        List<String> log = List.of(
                "(1, 'plus', '2024-02-01 08:00')", "(1, 'gold', '2024-02-01 14:00')", "(1, 'team', '2024-03-01')");
        for (List<String> inserts : List.of(log, List.of(String.join(", ", log)))) {
            Pulled plans = plans("(1, 'free', '2024-01-01')");
            plans.source("postgres", BY_TIME).expect(201);
            plans.pull();
            for (String rows : inserts) {
                plans.sql(ORIGIN, "insert into $t values " + rows);
                plans.pull();
            }

            assertThat(plans.api()
                            .get("/versions?select=city,valid_from&format=csv")
                            .text()
                            .lines())
                    .containsExactly("city,valid_from", "free,2024-01-01", "gold,2024-02-01", "team,2024-03-01");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'businessDateOffset': -3000"})
    void aChangeFromBeforeTheLastFullLoadBecomesCurrent(String more) {
        Pulled plans = plans("(1, 'gold', '2024-02-20')");
        upload(plans, "mode=full&effectiveAt=2024-02-01", "[{'id': 1, 'city': 'free', 'u': '2024-01-01'}]");
        upload(plans, "mode=full&effectiveAt=2024-03-01", "[{'id': 1, 'city': 'free', 'u': '2024-01-01'}]");

        plans.source("postgres", BY_TIME + more).expect(201);
        plans.pull();
        plans.pull();

        assertThat(plans.history(1)).containsExactly("free", "gold");
    }

    @ParameterizedTest
    @CsvSource({"changed_at, gold", "u, gold", "_effective_at, gold", "other, free"})
    void onlyTheFieldThatDatesTheRowsCounts(String column, String current) {
        Pulled plans =
                Pulled.declare("'grain': 'day', 'effectiveColumn': 'u', 'columns': [{'name': 'id', 'type': 'integer'},"
                        + " {'name': 'city'}, {'name': 'u', 'type': 'date', 'scdType': 1, 'aliases': ['Changed At']}]");
        upload(plans, "mode=full&effectiveAt=2024-03-01", "[{'id': 1, 'city': 'free', 'u': '2024-01-01'}]");
        String query = "select 1 as id, 'gold' as city, date '2024-02-20' as " + column
                + (column.equals("other") ? ", date '2024-02-20' as u" : "");

        plans.query("postgres", query, Map.of("watermark", Map.of("column", column), "businessDateOffset", -3000))
                .expect(201);
        plans.pull();

        assertThat(plans.cities()).containsExactly(current);
    }

    @Test
    void aClosedRowThatIsReadAgainStaysClosed() {
        Pulled plans = plans("(1, 'free', '2024-01-01')");
        plans.sql(ORIGIN, "alter table $t add _valid_to date default '2024-02-01'");
        plans.source("postgres", BY_TIME).expect(201);
        plans.pull();
        plans.pull();

        assertThat(plans.cities()).isEmpty();
    }
}
