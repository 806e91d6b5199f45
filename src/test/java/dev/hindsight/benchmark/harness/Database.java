package dev.hindsight.benchmark.harness;

import dev.hindsight.platform.postgres.EmbeddedPostgres;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.util.FileSystemUtils;

/** The PostgreSQL that both sides use, and one session on it with the settings that a good merge script would choose. */
public final class Database implements AutoCloseable {
    /** The id by which the service knows this database as a connection. */
    public static final String CONNECTION = "benchmark";

    private final Map<String, String> serviceEnvironment;
    private final Map<String, String> libpqEnvironment;
    private final Closeable server;
    private final Connection connection;
    private final JdbcTemplate jdbc;
    private final boolean citus;

    private Database(String url, String username, String password, Closeable server) throws SQLException {
        this.server = server;
        serviceEnvironment = Map.of(
                "SPRING_DATASOURCE_URL",
                url,
                "SPRING_DATASOURCE_USERNAME",
                username,
                "SPRING_DATASOURCE_PASSWORD",
                password,
                "HINDSIGHT_CONNECTIONS_BENCHMARK_URL",
                url,
                "HINDSIGHT_CONNECTIONS_BENCHMARK_USERNAME",
                username,
                "HINDSIGHT_CONNECTIONS_BENCHMARK_PASSWORD",
                password,
                "HINDSIGHT_CONNECTIONS_BENCHMARK_WRITABLE",
                "true",
                // A target then runs only when asked, so that all of its work is timed.
                "HINDSIGHT_TARGETS_POLLINTERVAL",
                "7d");
        URI address = URI.create(url.substring("jdbc:".length()));
        libpqEnvironment = Map.of(
                "PGHOST",
                address.getHost(),
                "PGPORT",
                address.getPort() < 0 ? "5432" : Integer.toString(address.getPort()),
                "PGDATABASE",
                address.getPath().substring(1),
                "PGUSER",
                username,
                "PGPASSWORD",
                password);
        connection = DriverManager.getConnection(url, username, password);
        jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        execute("SET work_mem = '512MB'; SET temp_buffers = '512MB'; SET jit = off");
        execute("DROP SCHEMA IF EXISTS hindsight_benchmark CASCADE; CREATE SCHEMA hindsight_benchmark");
        execute("SET search_path = hindsight_benchmark");
        citus = number("SELECT count(*) FROM pg_extension WHERE extname = 'citus'") > 0;
    }

    public static Database open(Options options) throws IOException, SQLException {
        if (options.url() != null) {
            return new Database(options.url(), options.username(), options.password(), () -> {});
        }
        Path folder = Bench.FOLDER.resolve("data");
        EmbeddedPostgres server = EmbeddedPostgres.start(folder);
        try (Connection superuser = DriverManager.getConnection(
                        server.getJdbcUrl(),
                        "postgres",
                        Files.readString(folder.resolve("superuser.password")).strip());
                var statement = superuser.createStatement()) {
            statement.execute("GRANT pg_checkpoint TO " + server.getUsername());
        }
        return new Database(server.getJdbcUrl(), server.getUsername(), server.getPassword(), () -> {
            server.close();
            FileSystemUtils.deleteRecursively(folder);
        });
    }

    Map<String, String> serviceEnvironment() {
        return serviceEnvironment;
    }

    /** What leads PostgreSQL's own programs to this database. */
    Map<String, String> libpqEnvironment() {
        return libpqEnvironment;
    }

    public boolean isCitus() {
        return citus;
    }

    public void execute(String sql) {
        jdbc.execute(sql);
    }

    /** Each row as its cells, joined as in a Markdown table. */
    public List<String> rows(String sql) {
        return jdbc.queryForList(sql).stream()
                .map(row -> String.join(
                        " | ", row.values().stream().map(String::valueOf).toList()))
                .toList();
    }

    long number(String sql) {
        return Long.parseLong(rows(sql).get(0));
    }

    public void copyIn(String table, Path csv) throws IOException, SQLException {
        try (InputStream in = Files.newInputStream(csv)) {
            copier().copyIn("COPY " + table + " FROM STDIN (FORMAT csv, HEADER)", in, 1 << 16);
        }
    }

    public void copyOut(String query, OutputStream csv) throws IOException, SQLException {
        copier().copyOut("COPY (" + query + ") TO STDOUT (FORMAT csv, HEADER)", csv);
    }

    private CopyManager copier() throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    /** Does now what the server would do between two nightly loads, so that it falls into no timed step. */
    public void settle(List<String> tables) {
        execute("VACUUM (ANALYZE) " + String.join(", ", tables));
        execute("CHECKPOINT");
        if (citus) {
            execute("SELECT run_command_on_workers('CHECKPOINT')");
        }
    }

    /** With indexes and TOAST. */
    public long bytes(List<String> tables) {
        return tables.stream()
                .mapToLong(table -> {
                    boolean sharded = citus
                            && number("SELECT count(*) FROM pg_dist_partition WHERE logicalrelid = '%s'::regclass"
                                            .formatted(table))
                                    > 0;
                    return number("SELECT %s_total_relation_size('%s')".formatted(sharded ? "citus" : "pg", table));
                })
                .sum();
    }

    @Override
    public void close() throws IOException, SQLException {
        try (server;
                connection) {
            execute("ROLLBACK; DROP SCHEMA hindsight_benchmark CASCADE");
        }
    }
}
