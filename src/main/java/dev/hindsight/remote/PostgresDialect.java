package dev.hindsight.remote;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

final class PostgresDialect extends SqlDialect {

    private static final SelectStatement.Syntax SYNTAX = new SelectStatement.Syntax("""
            [eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '[^']*+' | "[^"]*+" | (?<tag>\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$).*?\\k<tag> | --[^\\r\\n]*+
            """, Set.of("into"), "??");

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public String digest(List<ResultField> fields) {
        return "encode(sha256(convert_to(row(" + list(fields) + ")::text, 'UTF8')), 'hex')";
    }

    @Override
    public boolean holdsInstants(ResultField field) {
        return field.typeName().equals("timestamptz");
    }

    @Override
    Map<String, String> driverProperties(Duration connectTimeout) {
        String seconds = String.valueOf(connectTimeout.toSeconds());
        return Map.of(
                "connectTimeout", seconds,
                "socketTimeout", seconds,
                "ApplicationName", "hindsight source",
                // Prepared statements with a name do not survive a transaction pooler.
                "prepareThreshold", "0",
                // A row far past the limit then fails the load, and not the service.
                "maxResultBuffer", "20percent");
    }

    @Override
    SelectStatement.Syntax syntax() {
        return SYNTAX;
    }

    @Override
    void beginReading(RemoteSession session, ZoneId zone) throws SQLException {
        session.executePlain("set transaction read only");
        setZoneAndTimeout(session, zone);
    }

    @Override
    void beginWriting(RemoteSession session, ZoneId zone) throws SQLException {
        setZoneAndTimeout(session, zone);
    }

    @Override
    List<ResultField> describe(RemoteSession session, RemoteSql query) throws SQLException {
        try (PreparedStatement statement = session.prepare(query)) {
            return ResultField.allOf(Objects.requireNonNull(statement.getMetaData()));
        }
    }

    @Override
    RemoteRows read(RemoteSession session, RemoteSql query, RemoteRows.Reader reader) throws SQLException {
        return new PaddedQuery(query, describe(session, query)).open(session);
    }

    @Override
    RemoteRows readSkipping(
            RemoteSession session, RemoteSql query, RemoteRows.Reader reader, Predicate<HashValue128> skips)
            throws SQLException {
        return CopiedQuery.canRead(query)
                ? CopiedQuery.open(session, query, describe(session, query), skips)
                : read(session, query, reader);
    }

    /** All but a time goes without a type, so that it takes its column's, be that a boolean, a uuid or an enum. */
    @Override
    void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        if (value instanceof byte[] || value instanceof Temporal) {
            statement.setObject(position, value);
        } else {
            String text = value instanceof BigDecimal number ? number.toPlainString() : value.toString();
            statement.setObject(position, text, Types.OTHER);
        }
    }

    @Override
    Getter getter(ResultField field) {
        return switch (field.typeName()) {
            case "timestamptz" -> row -> row.getObject(field.position(), OffsetDateTime.class);
            // The driver would make a double of money.
            case "money", "bit" -> row -> row.getString(field.position());
            default -> super.getter(field);
        };
    }

    /** The driver would leave the session in the JVM's zone. An offset goes as hours, since text has POSIX's sign. */
    private static void setZoneAndTimeout(RemoteSession session, ZoneId zone) throws SQLException {
        session.execute(RemoteSql.of(
                "select set_config('TimeZone', ?, true), set_config('statement_timeout', ?, true)",
                zone.normalized() instanceof ZoneOffset offset
                        ? String.valueOf(offset.getTotalSeconds() / 3600.0)
                        : zone.getId(),
                session.stallTimeout().toMillis()));
    }
}
