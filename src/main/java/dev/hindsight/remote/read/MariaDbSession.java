package dev.hindsight.remote.read;

import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A session with MariaDB or MySQL. */
final class MariaDbSession extends RemoteSession {

    private static final int SYNTAX_ERROR = 1064;

    /** The server sends its rows unasked, so holding only one costs no round trips. */
    private static final int ROWS_PER_FETCH = 1;

    MariaDbSession(Connection connection, SourceSettings settings) {
        super(DatabaseKind.MARIADB, connection, settings);
    }

    /** The digest is taken of bytes, since a collation may take 'a' for 'A'. */
    @Override
    public String digest(List<ResultField> fields) {
        return fields.stream()
                .map(field -> "coalesce(sha2(cast(" + exactly(field) + " as binary), 256), '-')")
                .collect(Collectors.joining(", ", "sha2(concat(", "), 256)"));
    }

    @Override
    public boolean holdsInstants(ResultField field) {
        return field.typeName().equals("timestamp");
    }

    /**
     * A TIMESTAMP is shown in the session's zone without an offset, so only UTC leaves no hour in doubt. Writing stays
     * in the server's zone, in which the table's triggers and ON UPDATE clauses expect to write.
     */
    @Override
    public void beginReading(ZoneId zone) throws SQLException {
        executePlain(
                "set time_zone = '+00:00'",
                "set transaction isolation level repeatable read",
                "start transaction read only");
    }

    @Override
    public boolean writesInServersZone() {
        return true;
    }

    @Override
    public void useZoneOfReading(boolean use) throws SQLException {
        executePlain(use ? "set @writing_zone = @@time_zone, time_zone = '+00:00'" : "set time_zone = @writing_zone");
    }

    @Override
    public boolean showsUncommittedRows() {
        return true;
    }

    @Override
    public void beginReadingUncommitted() throws SQLException {
        executePlain("set transaction isolation level read uncommitted", "start transaction read only");
    }

    @Override
    String clockQuery() {
        return "select utc_timestamp(6), convert_tz(utc_timestamp(6), '+00:00', @@global.time_zone)";
    }

    /** The server describes a computed BIT or DATETIME as it does a stored one, and means something else by it. */
    @Override
    public RemoteRows read(RemoteSql query, RemoteRows.Reader reader) throws SQLException {
        List<ResultField> fields;
        List<ResultField> computed = new ArrayList<>();
        try (PreparedStatement statement = prepare(query)) {
            ResultSetMetaData columns = statement.getMetaData();
            fields = ResultField.allOf(columns);
            for (ResultField field : fields) {
                if (List.of("bit", "datetime").contains(field.typeName()) && !isStored(columns, field)) {
                    computed.add(field);
                }
            }
        }
        Set<String> instants =
                new ComputedTimes(this, query, fields, reader).instantsAmong(ofType(computed, "datetime"));
        List<ResultField> bits = ofType(computed, "bit");
        RemoteSql select = bits.isEmpty() ? query : keepingItsOrder(query).selecting(withNumbersFor(bits, fields));
        ResultSet result = stream(select, ROWS_PER_FETCH);
        List<ResultField> meant = ResultField.allOf(result.getMetaData()).stream()
                .map(field -> instants.contains(field.name()) ? field.withTypeName("timestamp") : field)
                .toList();
        return new RemoteRows(this, result, meant, result::next);
    }

    @Override
    ResultSet primaryKey(TableName table) throws SQLException {
        return connection()
                .getMetaData()
                .getPrimaryKeys(table.qualifier(1).orElse(connection().getCatalog()), null, table.name());
    }

    /** The driver would show an instant in the JVM's zone. */
    @Override
    void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        statement.setObject(
                position,
                value instanceof OffsetDateTime time
                        ? LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC)
                        : value);
    }

    @Override
    Getter getter(ResultField field) {
        int at = field.position();
        return switch (field.typeName()) {
            case "timestamp" ->
                row -> Optional.ofNullable(row.getObject(at, LocalDateTime.class))
                        .map(time -> time.atOffset(ZoneOffset.UTC))
                        .orElse(null);
            case "bit" ->
                row -> Optional.ofNullable(row.getBytes(at))
                        .map(bits -> new BigInteger(1, bits))
                        .orElse(null);
            // The driver's getObject gives a wrong number.
            case "year" -> row -> row.getString(at);
            default -> super.getter(field);
        };
    }

    /** A computed BIT comes as bits or as digits, by the query's plan. */
    private String withNumbersFor(List<ResultField> bits, List<ResultField> fields) {
        return fields.stream()
                .map(field ->
                        (bits.contains(field) ? "cast(%s as unsigned) as %<s" : "%s").formatted(quote(field.name())))
                .collect(Collectors.joining(", "));
    }

    /** The server drops the ORDER BY of a subquery that has no LIMIT. */
    private RemoteSql keepingItsOrder(RemoteSql query) throws SQLException {
        RemoteSql limited = query.followedBy("\nlimit " + Long.MAX_VALUE);
        try (PreparedStatement statement = prepare(limited)) {
            statement.getMetaData();
            return limited;
        } catch (SQLException failure) {
            if (failure.getErrorCode() != SYNTAX_ERROR) {
                throw failure;
            }
            // It has a LIMIT of its own.
            return query;
        }
    }

    /** Whether the field is a column of a table, and not of a view or a subquery. */
    private boolean isStored(ResultSetMetaData columns, ResultField field) throws SQLException {
        try (PreparedStatement tables = prepare(RemoteSql.of(
                "select 1 from information_schema.tables where table_schema = ? and table_name = ? and table_type <> 'VIEW'",
                columns.getCatalogName(field.position()),
                columns.getTableName(field.position())))) {
            return tables.executeQuery().next();
        }
    }

    private static List<ResultField> ofType(List<ResultField> fields, String typeName) {
        return fields.stream()
                .filter(field -> field.typeName().equals(typeName))
                .toList();
    }

    private String exactly(ResultField field) {
        String column = quote(field.name());
        if (field.type() == Types.REAL) {
            return column + " + 0e0";
        }
        return holdsInstants(field) ? "unix_timestamp(" + column + ")" : column;
    }
}
