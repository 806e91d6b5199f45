package dev.hindsight.remote;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

final class PostgresDialect implements SqlDialect {

    private static final SelectStatement.Syntax SYNTAX = new SelectStatement.Syntax("""
            [eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '[^']*+' | "[^"]*+" | (?<tag>\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$).*?\\k<tag> | --[^\\r\\n]*+
            """, Set.of("into"), "??");

    @Override
    public Map<String, String> properties(Duration connectTimeout) {
        String seconds = String.valueOf(connectTimeout.toSeconds());
        return Map.of(
                "connectTimeout", seconds,
                "socketTimeout", seconds,
                "ApplicationName", "hindsight source",
                // Prepared statements with a name do not survive a transaction pooler.
                "prepareThreshold", "0",
                // Rows far wider than those before them then fail the load, and not the service.
                "maxResultBuffer", "20percent");
    }

    @Override
    public SelectStatement.Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public void beginReading(Connection connection, ZoneId zone, Duration stallTimeout) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("set transaction read only");
        }
        beginMarking(connection, zone, stallTimeout);
    }

    /** The driver would leave the session in the JVM's zone. An offset goes as hours, since text has POSIX's sign. */
    @Override
    public void beginMarking(Connection connection, ZoneId zone, Duration stallTimeout) throws SQLException {
        try (PreparedStatement settings = connection.prepareStatement(
                "select set_config('TimeZone', ?, true), set_config('statement_timeout', ?, true)")) {
            settings.setString(
                    1,
                    zone.normalized() instanceof ZoneOffset offset
                            ? String.valueOf(offset.getTotalSeconds() / 3600.0)
                            : zone.getId());
            settings.setString(2, String.valueOf(stallTimeout.toMillis()));
            settings.execute();
        }
    }

    @Override
    public String digest(List<ResultField> fields) {
        return fields.stream()
                .map(field -> quote(field.name()))
                .collect(Collectors.joining(", ", "encode(sha256(convert_to(row(", ")::text, 'UTF8')), 'hex')"));
    }

    /** Without a type, so that it takes the column's, be that a boolean, a uuid or an enum. */
    @Override
    public void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        if (value instanceof byte[] bytes) {
            statement.setBytes(position, bytes);
        } else {
            statement.setObject(position, value.toString(), Types.OTHER);
        }
    }

    @Override
    public Getter getter(ResultField field) {
        return switch (field.typeName()) {
            case "timestamptz" -> row -> row.getObject(field.position(), OffsetDateTime.class);
            // The driver would make a double of money.
            case "money", "bit" -> row -> row.getString(field.position());
            default -> SqlDialect.super.getter(field);
        };
    }
}
