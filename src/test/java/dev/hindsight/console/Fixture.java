package dev.hindsight.console;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** A dimension that a test sets up through the API, to look at in the console. */
record Fixture(String name, Api api) {

    static final String SHOPS = """
            {"key": ["id"], "grain": "day", "columns": [{"name": "id", "type": "integer"}, {"name": "city"}]}
            """;

    /** Not declared yet. */
    static Fixture named(Api service) {
        String name = "console_" + UUID.randomUUID().toString().substring(0, 8);
        return new Fixture(name, service.under("/api/v1/dimensions/" + name));
    }

    static Fixture declare(Api service, String definition) {
        Fixture fixture = named(service);
        fixture.api.put("", definition).expect(201);
        return fixture;
    }

    /** Takes CSV or a JSON array, and gives the load's id. */
    long load(String mode, String effectiveAt, String rows) {
        return api.param("mode", mode)
                .param("effectiveAt", effectiveAt)
                .type(rows.startsWith("[") ? "application/json" : "text/csv")
                .post("/loads", rows)
                .expect(201)
                .json()
                .path("id")
                .asLong();
    }

    /** Holds the dimension's turn until the result is closed, as another instance's long load would. */
    Connection holdTurn(TestService service) throws SQLException {
        Connection other = service.database().connect();
        other.setAutoCommit(false);
        try (var turn = other.prepareStatement("select 1 from hindsight.dimension where name = ? for no key update")) {
            turn.setString(1, name);
            turn.execute();
        }
        return other;
    }

    String page(String page) {
        return "dimensions/" + name + "/" + page;
    }
}
