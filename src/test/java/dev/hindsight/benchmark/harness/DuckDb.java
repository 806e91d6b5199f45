package dev.hindsight.benchmark.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.util.FileSystemUtils;

/** The second peer: the same merge by DuckDB, in a file of its own with no index. Closing it drops the history. */
public final class DuckDb implements AutoCloseable {
    private static final Path FOLDER = Bench.FOLDER.resolve("duckdb");

    /** Times are kept in UTC without a zone, which DuckDB reads fastest. */
    private static final String CSV = """
            SELECT * FROM read_csv(%s, header = true, auto_detect = false, columns = {
                id: 'bigint', name: 'text', email: 'text', city: 'text', country: 'text', segment: 'text',
                credit_limit: 'decimal(9, 2)', orders: 'bigint', active: 'boolean', born: 'date', last_seen: 'timestamp'})
            """;

    private final Connection connection;

    public DuckDb() throws IOException, SQLException {
        FileSystemUtils.deleteRecursively(FOLDER);
        connection = DriverManager.getConnection(
                "jdbc:duckdb:" + Files.createDirectories(FOLDER).resolve("history.duckdb"));
        execute(connection, """
                CREATE SEQUENCE surrogate_keys;
                CREATE TABLE customer (
                    surrogate_key bigint DEFAULT nextval('surrogate_keys'), id bigint NOT NULL, name text, email text,
                    city text, country text, segment text, credit_limit decimal(9, 2), orders bigint, active boolean,
                    born date, last_seen timestamp, valid_from date NOT NULL, valid_to date NOT NULL DEFAULT '9999-12-31')
                """);
    }

    /** Another program's Parquet, with DuckDB's defaults. */
    static void writeParquet(Path csv, Path parquet) throws IOException {
        try (Connection inMemory = DriverManager.getConnection("jdbc:duckdb:")) {
            execute(inMemory, """
                    SET TimeZone = 'UTC';
                    COPY (SELECT * REPLACE (last_seen::timestamptz AS last_seen) FROM (%s)) TO %s (FORMAT parquet)
                    """.formatted(CSV.formatted(literal(csv)), literal(parquet)));
        } catch (SQLException failure) {
            throw new IOException("Could not write " + parquet, failure);
        }
    }

    void load(Extract extract) throws SQLException {
        var script = new MergeScript("customer", extract);
        execute(connection, "BEGIN; CREATE OR REPLACE TEMP VIEW stage AS " + CSV.formatted(literal(extract.file())));
        if (extract.day() == 1) {
            execute(connection, script.insertAll());
        } else {
            execute(connection, "CREATE OR REPLACE TEMP TABLE change AS " + script.findChanges());
            execute(connection, script.applyChanges());
        }
        execute(connection, "COMMIT");
    }

    void settle() throws SQLException {
        execute(connection, "CHECKPOINT");
    }

    /** Writes every version, without its surrogate key. */
    void export(Path csv) throws SQLException {
        execute(connection, """
                COPY (SELECT * EXCLUDE (surrogate_key) REPLACE (last_seen || 'Z' AS last_seen) FROM customer)
                TO %s (FORMAT csv, HEADER)
                """.formatted(literal(csv)));
    }

    private static String literal(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        connection.close();
        FileSystemUtils.deleteRecursively(FOLDER);
    }
}
