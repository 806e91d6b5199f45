package dev.hindsight.remote;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** For MySQL too. */
final class MariaDbDialect implements SqlDialect {

    private static final SelectStatement.Syntax SYNTAX = new SelectStatement.Syntax("""
            '(?:[^'\\\\]++|\\\\.)*+' | "(?:[^"\\\\]++|\\\\.)*+" | `[^`]*+` | (?:\\#|--(?=\\s|$))[^\\n]*+ | /\\*.*?\\*/
            """, Set.of("into", "?"), "?");

    @Override
    public Map<String, String> properties(Duration connectTimeout) {
        return Map.of(
                "connectTimeout", String.valueOf(connectTimeout.toMillis()),
                // As text, a FLOAT has six digits.
                "useServerPrepStmts", "true",
                "tinyInt1isBit", "false",
                "yearIsDateType", "false",
                "forceConnectionTimeZoneToSession", "false",
                "allowLocalInfile", "false");
    }

    @Override
    public SelectStatement.Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    /**
     * A TIMESTAMP is shown in the session's zone without an offset, so only UTC leaves no hour in doubt. Marking stays
     * in the server's zone, in which the table's triggers and ON UPDATE clauses expect to write.
     */
    @Override
    public void beginReading(Connection connection, ZoneId zone, Duration stallTimeout) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("set time_zone = '+00:00'");
            statement.execute("start transaction read only");
        }
    }

    /** Of bytes, since a collation may take 'a' for 'A'. */
    @Override
    public String digest(List<ResultField> fields) {
        return fields.stream()
                .map(field -> "coalesce(sha2(cast(" + exactly(field) + " as binary), 256), '-')")
                .collect(Collectors.joining(", ", "sha2(concat(", "), 256)"));
    }

    private String exactly(ResultField field) {
        String column = quote(field.name());
        if (field.type() == Types.REAL) {
            return column + " + 0e0";
        }
        return field.typeName().equals("timestamp") ? "unix_timestamp(" + column + ")" : column;
    }

    @Override
    public ResultSet primaryKey(Connection connection, TableName table) throws SQLException {
        return connection
                .getMetaData()
                .getPrimaryKeys(table.qualifier(1).orElse(connection.getCatalog()), null, table.name());
    }

    @Override
    public Getter getter(ResultField field) {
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
            default -> SqlDialect.super.getter(field);
        };
    }
}
