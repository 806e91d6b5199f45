package dev.hindsight.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A second opinion on Parquet. In a query, {@code FILE} stands for the file at hand. */
public final class DuckDb {

    private DuckDb() {}

    /** The result of a query as a file, written with options such as {@code COMPRESSION zstd}. */
    public static byte[] write(String query, String... options) {
        return withFile(new byte[0], (sql, file) -> {
            sql.execute("COPY (%s) TO '%s' (%s FORMAT parquet)"
                    .formatted(
                            query,
                            file,
                            Stream.of(options).map(option -> option + ",").collect(Collectors.joining())));
            return Files.readAllBytes(file);
        });
    }

    /** Each row's cells as text, joined by bars, with {@code ∅} for null. */
    public static List<String> read(byte[] parquet, String query) {
        return withFile(parquet, (sql, file) -> {
            List<String> rows = new ArrayList<>();
            try (ResultSet found = sql.executeQuery(
                    "SELECT COLUMNS(*)::VARCHAR FROM (" + query.replace("FILE", "'" + file + "'") + ")")) {
                while (found.next()) {
                    var cells = new StringJoiner(" | ");
                    for (int cell = 1; cell <= found.getMetaData().getColumnCount(); cell++) {
                        cells.add(Objects.toString(found.getString(cell), "∅"));
                    }
                    rows.add(cells.toString());
                }
            }
            return rows;
        });
    }

    /** Each column as its name and its type. */
    public static List<String> columns(byte[] parquet) {
        return read(parquet, "SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM FILE)");
    }

    private interface Work<T> {
        T on(Statement sql, Path file) throws SQLException, IOException;
    }

    private static <T> T withFile(byte[] content, Work<T> work) {
        // The driver has all that is needed, and must fetch nothing.
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                var sql = database.createStatement()) {
            sql.execute("SET TimeZone = 'UTC'; SET threads = 1");
            Path file = Files.write(Files.createTempFile("duckdb-", ".parquet"), content);
            try {
                return work.on(sql, file);
            } finally {
                Files.delete(file);
            }
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
