package dev.hindsight.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;

/** A widened column's old rows stay as they were stored, and every way of reading must convert them. */
class WideningTest {

    private static final String IN_OSLO = "'timeZone': 'Europe/Oslo'";

    private final TestDimension visits = TestDimension.declare("id:integer, seen:date", IN_OSLO);

    @Test
    void aTransactionThatBeganBeforeSeesItsRows() throws SQLException {
        visits.load("2024-01-01", "id,seen", "1,2020-06-01", "2,2020-06-02");

        try (Connection connection = TestService.shared().database().connect()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            JdbcClient older = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            // The first statement fixes its snapshot.
            older.sql("select 1").query().singleValue();

            widenTo("timestamp");
            widenTo("text");

            assertThat(older.sql(visits.expand("select seen from $view order by id"))
                            .query(String.class)
                            .list())
                    .containsExactly("2020-05-31T22:00:00Z", "2020-06-01T22:00:00Z");
        }
    }

    @Test
    void rowsOfEachFormerTypeAreListedFilteredAndLookedUp() {
        loadUnderEachType();

        assertThat(visits.history())
                .containsExactly(
                        "1 2020-05-31T22:00:00Z 2024-01-01 2024-02-01",
                        "1 2020-06-02T10:30:00.500Z 2024-02-01 2024-03-01",
                        "1 never 2024-03-01 9999-12-31",
                        "2 2020-05-31T22:00:00Z 2024-01-01 9999-12-31");
        assertThat(visits.table("/versions?filter=seen.eq.2020-05-31T22:00:00Z"))
                .hasSize(2);
        assertThat(visits.table("/versions?filter=seen.like.*10:30*")).hasSize(1);
        assertThat(visits.table("/versions?filter=seen.is.null")).isEmpty();
        assertThat(lookUp("1,2024-01-15", "1,2024-02-15", "1,2024-03-15"))
                .containsExactly("2020-05-31T22:00:00Z", "2020-06-02T10:30:00.500Z", "never");
    }

    @Test
    void oldRevisionsReadUnderTodaysType() {
        loadUnderEachType();

        assertThat(visits.table("/versions?revision=2&filter=seen.like.2020-05-31*"))
                .containsExactly(
                        "1 2020-05-31T22:00:00Z 2024-01-01 9999-12-31", "2 2020-05-31T22:00:00Z 2024-01-01 9999-12-31");
        assertThat(visits.table("/members/1/versions?revision=4"))
                .containsExactly(
                        "1 2020-05-31T22:00:00Z 2024-01-01 2024-02-01",
                        "1 2020-06-02T10:30:00.500Z 2024-02-01 9999-12-31");
    }

    @Test
    void aRefoldFindsNothingChanged() {
        loadUnderEachType();
        List<String> history = visits.history();
        List<Long> keys = visits.keys();

        JsonNode repeat = visits.full("2024-01-15", "id,seen", "1,2020-05-31T22:00:00Z", "2,2020-05-31T22:00:00Z");
        assertThat(repeat.at("/members/unchanged").intValue()).isEqualTo(2);
        visits.revert(visits.load("2024-01-20", "id,seen", "1,mistake", "2,"));

        assertThat(visits.history()).isEqualTo(history);
        assertThat(visits.keys()).isEqualTo(keys);
        assertThat(visits.isConsistent()).isTrue();
    }

    @Test
    void textBecomesJsonStrings() {
        loadUnderEachType();
        visits.api()
                .type("application/json")
                .post("/loads?effectiveAt=2024-03-01", "[{\"id\": 2, \"seen\": \"\\\"ü\\u0001\\n/\"}]")
                .expect(201);
        List<String> history = visits.history();

        widenTo("json");

        assertThat(visits.history()).isEqualTo(history);
        assertThat(visits.isConsistent()).isTrue();
        visits.load("2024-04-01", "id,seen", "1,[1]");
        assertThat(visits.query("select seen from $view where id = 1 order by valid_from"))
                .containsExactly("\"2020-05-31T22:00:00Z\"", "\"2020-06-02T10:30:00.500Z\"", "\"never\"", "[1]");
        visits.redefine("?allowLoss=true", "id:integer, seen:text", IN_OSLO).ok();
        visits.redefine("", "id:integer, seen:json", IN_OSLO).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "was json");
    }

    private void loadUnderEachType() {
        visits.full("2024-01-01", "id,seen", "1,2020-06-01", "2,2020-06-01");
        widenTo("timestamp");
        visits.load("2024-02-01", "id,seen", "1,2020-06-02 12:30:00.5");
        widenTo("text");
        visits.load("2024-03-01", "id,seen", "1,never");
    }

    private void widenTo(String type) {
        visits.redefine("", "id:integer, seen:" + type, IN_OSLO).ok();
    }

    private List<String> lookUp(String... facts) {
        return visits
                .api()
                .type("text/csv")
                .post("/lookups?include=seen", "id,_as_of\n" + String.join("\n", facts))
                .items()
                .stream()
                .map(item -> item.at("/attributes/seen").stringValue())
                .toList();
    }
}
