package dev.hindsight.remote;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between the databases that can be sources. */
public sealed interface SqlDialect permits PostgresDialect, MariaDbDialect, SqlServerDialect {

    /** Gets one field of the current row, as {@link dev.hindsight.input.rows.NativeRows} takes it. */
    interface Getter {
        @Nullable
        Object get(ResultSet row) throws SQLException;
    }

    static Optional<SqlDialect> of(String url) {
        if (url.startsWith("jdbc:postgresql:")) {
            return Optional.of(new PostgresDialect());
        } else if (url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:")) {
            return Optional.of(new MariaDbDialect());
        }
        return url.startsWith("jdbc:sqlserver:") ? Optional.of(new SqlServerDialect()) : Optional.empty();
    }

    /** For the driver. */
    Map<String, String> properties(Duration connectTimeout);

    SelectStatement.Syntax syntax();

    String quote(String name);

    /** Sets a session up to read, in a transaction that is never committed. */
    default void beginReading(Connection connection, ZoneId zone, Duration stallTimeout) throws SQLException {}

    /** Sets a session up to set flags, in which {@link #digest} gives what it gave for reading. */
    default void beginMarking(Connection connection, ZoneId zone, Duration stallTimeout) throws SQLException {}

    /** An expression for a row's SHA-256, as text. */
    String digest(List<ResultField> fields);

    /** As {@link java.sql.DatabaseMetaData#getPrimaryKeys} gives it. */
    default ResultSet primaryKey(Connection connection, TableName table) throws SQLException {
        return connection
                .getMetaData()
                .getPrimaryKeys(
                        table.qualifier(2).orElse(null),
                        table.qualifier(1).orElse(connection.getSchema()),
                        table.name());
    }

    /** Binds what is compared with a column, or assigned to it. */
    default void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        statement.setObject(position, value);
    }

    /** Never by way of {@code java.sql.Date} or {@code Timestamp}, which bring the JVM's zone and calendar in. */
    default Getter getter(ResultField field) {
        int at = field.position();
        if (field.isBinary()) {
            return row -> Optional.ofNullable(row.getBytes(at))
                    .map(HexFormat.of()::formatHex)
                    .orElse(null);
        } else if (field.isExactNumber() || field.isBit()) {
            return row -> row.getObject(at);
        }
        return switch (field.type()) {
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> row -> row.getObject(at);
            case Types.DATE -> row -> row.getObject(at, LocalDate.class);
            case Types.TIMESTAMP -> row -> row.getObject(at, LocalDateTime.class);
            default -> row -> row.getString(at);
        };
    }
}
