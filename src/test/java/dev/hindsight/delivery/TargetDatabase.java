package dev.hindsight.delivery;

import dev.hindsight.model.Spelling;
import dev.hindsight.platform.Secrets;
import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.TestDatabase;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A real database for targets, with a schema of this run's own. */
enum TargetDatabase {
    POSTGRES(Optional.of(TestDatabase.fresh())),
    MARIADB(TestDatabase.givenMariaDb());

    @SuppressWarnings("ImmutableEnumChecker") // A login never changes.
    private final Optional<TestDatabase> login;

    @SuppressWarnings("ImmutableEnumChecker") // Tests that break it mend it.
    private final Optional<Relay> relay;

    private final String schema = "hindsight_" + Secrets.generate().substring(0, 8);

    TargetDatabase(Optional<TestDatabase> login) {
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
        for (TargetDatabase destination : values()) {
            destination.login.ifPresent(login -> settings.putAll(
                    login.at(destination.relay().url()).asWritableConnection(destination.connection())));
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
        return login.orElseGet(TestDatabase::mariaDb);
    }

    /** What the services reach it through. */
    Relay relay() {
        database();
        return relay.orElseThrow();
    }
}
