package dev.hindsight.source;

import dev.hindsight.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** A real database to pull from. Its connection's id is its name in lower case. */
public enum Origin {
    POSTGRES,
    MARIADB;

    private static final TestDatabase POSTGRES_LOGIN = TestDatabase.fresh();

    /** An account in PostgreSQL that may only read, and so cannot see when other roles' transactions began. */
    static TestDatabase reader() {
        String name = "reader_" + UUID.randomUUID().toString().substring(0, 8);
        POSTGRES.execute(
                "create role " + name + " login", "alter default privileges grant select on tables to " + name);
        POSTGRES_LOGIN.setCheapPassword(name, "reader");
        return new TestDatabase(POSTGRES_LOGIN.url(), name, "reader");
    }

    /** The id of its connection that has the fewest rights. */
    public String readerId() {
        return this == POSTGRES ? "reader" : id();
    }

    /** Its connection's id. Skips the test if there is none. */
    public String id() {
        database();
        return name().toLowerCase(Locale.ROOT);
    }

    Optional<TestDatabase> login() {
        return this == POSTGRES ? Optional.of(POSTGRES_LOGIN) : TestDatabase.givenMariaDb();
    }

    /** Skips the test if there is none. */
    public TestDatabase database() {
        return this == POSTGRES ? POSTGRES_LOGIN : TestDatabase.mariaDb();
    }

    /** Runs the statements in one session. */
    void execute(String... statements) {
        try (Connection connection = database().connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Runs a statement in a transaction, which holds its locks until the caller ends it. */
    public Connection begin(String sql) throws SQLException {
        Connection connection = database().connect();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return connection;
    }

    public List<String> column(String sql) {
        return database().jdbc().sql(sql).query(String.class).list();
    }

    /** A table expression with the numbers from 1, as {@code seq}. */
    String numbers(int count) {
        return this == POSTGRES ? "generate_series(1, " + count + ") seq" : "seq_1_to_" + count;
    }
}
