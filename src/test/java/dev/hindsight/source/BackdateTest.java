package dev.hindsight.source;

import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class BackdateTest {

    private final Pulled cities = Pulled.cities(Origin.POSTGRES, ", 'grain': 'day'");

    @Test
    void aTableIsNotReadForADayThatItHasMovedOnFrom() {
        cities.source("postgres", "'table': '$t', 'mode': 'full'").expect(201);
        JsonNode march = cities.run("?businessDate=2024-03-01").expect(201).json();

        cities.run("?businessDate=2024-02-29").refused(ErrorCode.PAST_UNREADABLE, "2024-03-01", "allowBackdate");
        cities.run("?businessDate=2024-02-29&dryRun=true").refused(ErrorCode.PAST_UNREADABLE);
        cities.run("?businessDate=2024-02-01&allowBackdate=true").expect(201);
        cities.revert(cities.run("?businessDate=2024-03-01").expect(201).json());
        cities.run("?businessDate=2024-02-29").refused(ErrorCode.PAST_UNREADABLE);

        cities.revert(march);
        cities.run("?businessDate=2024-02-29").expect(201);
    }

    @Test
    void uploadsAndQueriesByDateAreNotItsBusiness() {
        cities.api().post("/loads", "[{\"id\": 3}]").expect(201);
        cities.source("postgres", "'table': '$t'").expect(201);
        cities.run("?businessDate=2024-03-01").expect(201);

        cities.query("postgres", "select * from $t where :businessDate > date '2000-01-01'", Map.of())
                .expect(200);
        cities.run("?businessDate=2024-01-01").expect(201);
    }

    @Test
    void aRunThatWaitedSeesTheLoadBeforeIt() throws SQLException {
        cities.source("postgres", "'table': '$t'").expect(201);

        try (Connection lock = Origin.POSTGRES.begin(cities.named("lock $t"))) {
            var march = meanwhile(() -> cities.run("?businessDate=2024-03-01"));
            await().until(() -> cities.loads("status"), List.of("running")::equals);
            var january = meanwhile(() -> cities.run("?businessDate=2024-01-01"));
            await().until(() -> cities.loads().size() == 2);
            lock.rollback();

            march.join().expect(201);
            january.join().refused(ErrorCode.PAST_UNREADABLE);
        }
    }
}
