package dev.hindsight.testing;

import dev.hindsight.platform.Secrets;
import dev.hindsight.platform.postgres.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.postgresql.util.PasswordUtil;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * A database on the one PostgreSQL server of a test run: the server of {@code HINDSIGHT_TEST_DATABASE_URL} (with
 * {@code _USERNAME} and {@code _PASSWORD}), else a container where Docker runs, else the embedded server.
 */
public record TestDatabase(String url, String username, String password) {

    /** A new, empty database that lasts until the run ends. */
    public static TestDatabase fresh() {
        TestDatabase server = Server.LOGIN;
        String name = "test_" + Secrets.generate().substring(0, 12);
        server.jdbc().sql("CREATE DATABASE " + name).update();
        // A role named like the schema would find unqualified tables, which other users' roles do not.
        server.jdbc()
                .sql("ALTER DATABASE " + name + " SET search_path = public")
                .update();
        server.jdbc()
                .sql("ALTER DATABASE " + name + " SET synchronous_commit = off")
                .update();
        if (given().isPresent()) {
            AtExit.run(() ->
                    server.jdbc().sql("DROP DATABASE " + name + " WITH (FORCE)").update());
        }
        return server.named(name);
    }

    /**
     * Gives a role a password that is hashed once, and not the usual 4,096 times. Tests open thousands of connections,
     * and would spend a fifth of their time on logging in.
     */
    public void setCheapPassword(String role, String newPassword) {
        String hash =
                PasswordUtil.encodeScramSha256(newPassword.toCharArray(), 1, role.getBytes(StandardCharsets.UTF_8));
        jdbc().sql("ALTER ROLE " + role + " PASSWORD '" + hash + "'").update();
    }

    /** The database that the environment names. It may be a Citus coordinator, which a fresh one beside it is not. */
    static Optional<TestDatabase> given() {
        Map<String, String> environment = System.getenv();
        return Optional.ofNullable(environment.get("HINDSIGHT_TEST_DATABASE_URL"))
                .map(url -> new TestDatabase(
                        url,
                        environment.getOrDefault("HINDSIGHT_TEST_DATABASE_USERNAME", "postgres"),
                        environment.getOrDefault("HINDSIGHT_TEST_DATABASE_PASSWORD", "")));
    }

    /** The MariaDB that the environment names, if it names one. */
    public static Optional<TestDatabase> givenMariaDb() {
        return Optional.ofNullable(System.getenv("HINDSIGHT_TEST_MARIADB_URL"))
                .map(url -> new TestDatabase(
                        url,
                        System.getenv("HINDSIGHT_TEST_MARIADB_USERNAME"),
                        System.getenv("HINDSIGHT_TEST_MARIADB_PASSWORD")));
    }

    /** Skips the test if the environment names no MariaDB. */
    public static TestDatabase mariaDb() {
        return givenMariaDb()
                .orElseGet(() ->
                        Assumptions.abort("No MariaDB: set HINDSIGHT_TEST_MARIADB_URL, _USERNAME and _PASSWORD."));
    }

    public static TestDatabase of(EmbeddedPostgres server) {
        return new TestDatabase(server.getJdbcUrl(), server.getUsername(), server.getPassword());
    }

    /** Another database on the same server. */
    public TestDatabase named(String database) {
        return at(url.replaceFirst("(//[^/]*/)[^?]*", "$1" + database));
    }

    /** The same login at another address. */
    public TestDatabase at(String otherUrl) {
        return new TestDatabase(otherUrl, username, password);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, username, password);
    }

    public DataSource dataSource() {
        return new DriverManagerDataSource(url, username, password);
    }

    /** Runs each statement on a connection of its own. */
    public JdbcClient jdbc() {
        return JdbcClient.create(dataSource());
    }

    /** What makes a service use this database. */
    public Map<String, String> settings() {
        return Map.of(
                "spring.datasource.url", url,
                "spring.datasource.username", username,
                "spring.datasource.password", password);
    }

    /** The settings that let a service pull from this database. */
    public Map<String, String> asConnection(String id) {
        String prefix = "hindsight.connections." + id;
        return new HashMap<>(
                Map.of(prefix + ".url", url, prefix + ".username", username, prefix + ".password", password));
    }

    /** The settings that let a service pull from this database, and keep targets in it. */
    public Map<String, String> asWritableConnection(String id) {
        Map<String, String> settings = asConnection(id);
        settings.put("hindsight.connections." + id + ".writable", "true");
        return settings;
    }

    /** How many of this database's sessions wait for a lock. */
    public int sessionsWaitingForLocks() {
        return jdbc().sql(
                        "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                .query(Integer.class)
                .single();
    }

    private static final class Server {

        static final TestDatabase LOGIN =
                given().orElseGet(() -> DockerClientFactory.instance().isDockerAvailable() ? container() : embedded());

        /** The oldest supported version, since the embedded server covers the newest; and no superuser. */
        private static TestDatabase container() {
            var container = new PostgreSQLContainer("postgres:15").withCommand("postgres", "-c", "max_connections=200");
            container.start();
            String password = Secrets.generate();
            var superuser = new TestDatabase(container.getJdbcUrl(), container.getUsername(), container.getPassword());
            superuser
                    .jdbc()
                    .sql("CREATE ROLE hindsight LOGIN CREATEDB CREATEROLE")
                    .update();
            superuser.setCheapPassword("hindsight", password);
            return new TestDatabase(container.getJdbcUrl(), "hindsight", password);
        }

        private static TestDatabase embedded() {
            try {
                Path folder = Files.createTempDirectory("hindsight-test-");
                // Under root, the server runs as another account.
                folder.toFile().setExecutable(true, false);
                AtExit.run(() -> FileSystemUtils.deleteRecursively(folder));
                EmbeddedPostgres server = EmbeddedPostgres.start(folder);
                AtExit.run(server);
                of(server).setCheapPassword(server.getUsername(), server.getPassword());
                return of(server);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
