package dev.hindsight.remote;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A source's table, as its database describes it now.
 *
 * @param sql its name, quoted
 * @param primaryKey empty for a view, or a table without one
 */
public record RemoteTable(String sql, List<ResultField> fields, List<ResultField> primaryKey) {

    public static RemoteTable describe(RemoteSession session, TableName name) throws SQLException {
        String sql = name.quoted(session.dialect());
        List<ResultField> fields;
        try (PreparedStatement nothing = session.prepare("select * from " + sql + " where 1 = 0")) {
            fields = ResultField.allOf(nothing.executeQuery());
        }
        var primaryKey = new TreeMap<Integer, ResultField>();
        try (ResultSet key = session.dialect().primaryKey(session.connection(), name)) {
            while (key.next()) {
                String column = key.getString("COLUMN_NAME");
                int place = key.getInt("KEY_SEQ");
                named(fields, column::equals).ifPresent(field -> primaryKey.put(place, field));
            }
        }
        return new RemoteTable(sql, fields, List.copyOf(primaryKey.values()));
    }

    public Optional<ResultField> field(String name) {
        return named(fields, name::equals).or(() -> named(fields, name::equalsIgnoreCase));
    }

    /** The clause that gives {@code duplicates=first} and {@code last} a meaning. */
    public String inKeyOrder(SqlDialect dialect) {
        return primaryKey.isEmpty() ? "" : " order by " + list(primaryKey, dialect);
    }

    public static String list(List<ResultField> fields, SqlDialect dialect) {
        return fields.stream().map(field -> dialect.quote(field.name())).collect(Collectors.joining(", "));
    }

    private static Optional<ResultField> named(List<ResultField> fields, Predicate<String> test) {
        return fields.stream().filter(field -> test.test(field.name())).findFirst();
    }
}
