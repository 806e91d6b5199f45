package dev.hindsight.remote.read;

import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How reading differs between the kinds of database. */
public abstract sealed class SqlDialect permits PostgresDialect, MariaDbDialect, SqlServerDialect {

    interface Getter {
        @Nullable
        Object get(ResultSet row) throws SQLException;
    }

    public static SqlDialect of(DatabaseKind kind) {
        return switch (kind) {
            case POSTGRESQL -> new PostgresDialect();
            case MARIADB -> new MariaDbDialect();
            case SQL_SERVER -> new SqlServerDialect();
        };
    }

    abstract DatabaseKind kind();

    public String quote(String name) {
        return kind().quote(name);
    }

    /** The fields' quoted names, between commas. */
    public String list(List<ResultField> fields) {
        return fields.stream().map(field -> quote(field.name())).collect(Collectors.joining(", "));
    }

    /** An expression for a row's SHA-256, as text. */
    public abstract String digest(List<ResultField> fields);

    /** Whether a field's values are instants, and not dates or readings of a clock. */
    public abstract boolean holdsInstants(ResultField field);

    /** A parameter that can equal a value that was read from the field. */
    public String parameterFor(ResultField field) {
        return "?";
    }

    /** Whether a session can read what others have written and not yet committed. */
    public abstract boolean showsUncommittedRows();

    /** Whether writing is done in another zone than reading, so that a view may compute other values for it. */
    public boolean writesInServersZone() {
        return false;
    }

    abstract SelectStatement.Syntax syntax();

    /** Does nothing where a query reads from a snapshot anyway. */
    void isolateFromWriters(RemoteSession session) throws SQLException {}

    void beginReading(RemoteSession session, ZoneId zone) throws SQLException {}

    void beginWriting(RemoteSession session, ZoneId zone) throws SQLException {}

    /** Moves a session that is writing to the zone of reading, or back. */
    void useZoneOfReading(RemoteSession session, boolean use) throws SQLException {}

    void beginReadingUncommitted(RemoteSession session) throws SQLException {}

    /** Selects the time in UTC, and in the server's own zone. */
    abstract String clockQuery();

    boolean listsOpenTransactions(RemoteSession session) throws SQLException {
        return false;
    }

    Set<OpenTransaction> openTransactions(RemoteSession session) throws SQLException {
        return Set.of();
    }

    boolean isFromCachedSequence(RemoteSession session, RemoteTable table, ResultField field) throws SQLException {
        return false;
    }

    /** The lowest value that an open or later transaction can have in the field, if the server keeps track of it. */
    Optional<String> lowestActiveVersion(RemoteSession session, ResultField field) throws SQLException {
        return Optional.empty();
    }

    List<ResultField> describe(RemoteSession session, RemoteSql query) throws SQLException {
        try (PreparedStatement nothing = session.prepare(query.selecting("*").followedBy("where 1 = 0"))) {
            return ResultField.allOf(nothing.executeQuery().getMetaData());
        }
    }

    abstract RemoteRows read(RemoteSession session, RemoteSql query, RemoteRows.Reader reader) throws SQLException;

    /** As {@link java.sql.DatabaseMetaData#getPrimaryKeys} gives it. */
    ResultSet primaryKey(Connection connection, TableName table) throws SQLException {
        return connection
                .getMetaData()
                .getPrimaryKeys(
                        table.qualifier(2).orElse(null),
                        table.qualifier(1).orElse(connection.getSchema()),
                        table.name());
    }

    void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        statement.setObject(position, value);
    }

    /** Never by way of {@code java.sql.Date} or {@code Timestamp}, which bring the JVM's zone and calendar in. */
    Getter getter(ResultField field) {
        int at = field.position();
        if (field.isBinary()) {
            return row -> Optional.ofNullable(row.getBytes(at))
                    .map(HexFormat.of()::formatHex)
                    .orElse(null);
        } else if (field.isExactNumber() || field.isBit() || field.isFloatingPoint()) {
            return row -> row.getObject(at);
        }
        return switch (field.type()) {
            case Types.DATE -> row -> row.getObject(at, LocalDate.class);
            case Types.TIMESTAMP -> row -> row.getObject(at, LocalDateTime.class);
            default -> row -> row.getString(at);
        };
    }
}
