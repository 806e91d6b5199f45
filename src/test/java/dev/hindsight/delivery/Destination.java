package dev.hindsight.delivery;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hindsight.model.Spelling;
import dev.hindsight.platform.Secrets;
import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.TestDatabase;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A real database for targets, with a schema of this run's own. */
enum Destination {
    POSTGRES(Optional.of(TestDatabase.fresh())),
    MARIADB(Optional.ofNullable(System.getenv("HINDSIGHT_TEST_MARIADB_URL"))
            .map(url -> new TestDatabase(
                    url,
                    System.getenv("HINDSIGHT_TEST_MARIADB_USERNAME"),
                    System.getenv("HINDSIGHT_TEST_MARIADB_PASSWORD"))));

    @SuppressWarnings("ImmutableEnumChecker") // A login never changes.
    private final Optional<TestDatabase> login;

    @SuppressWarnings("ImmutableEnumChecker") // Tests that break it mend it.
    private final Optional<Relay> relay;

    private final String schema = "hindsight_" + Secrets.generate().substring(0, 8);

    Destination(Optional<TestDatabase> login) {
        this.login = login;
        relay = login.map(database -> new Relay(database.url()));
        login.ifPresent(database -> {
            database.jdbc().sql("create schema " + schema).update();
            if (!database.url().startsWith("jdbc:postgresql:")) {
                AtExit.run(() -> database.jdbc().sql("drop schema " + schema).update());
            }
        });
    }

    /** What gives a service these connections, and one named {@code readonly}. */
    static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        for (Destination destination : values()) {
            destination.login.ifPresent(login -> {
                String prefix = "hindsight.connections." + destination.connection();
                settings.put(prefix + ".url", destination.relay().url());
                settings.put(prefix + ".username", login.username());
                settings.put(prefix + ".password", login.password());
                settings.put(prefix + ".writable", "true");
            });
        }
        settings.put("hindsight.connections.readonly.url", POSTGRES.database().url());
        return settings;
    }

    String connection() {
        return Spelling.of(this);
    }

    String schema() {
        return schema;
    }

    /** Skips the test if there is none. */
    TestDatabase database() {
        assumeTrue(login.isPresent(), "No MariaDB: set HINDSIGHT_TEST_MARIADB_URL, _USERNAME and _PASSWORD.");
        return login.orElseThrow();
    }

    /** What the services reach it through. */
    Relay relay() {
        database();
        return relay.orElseThrow();
    }
}
