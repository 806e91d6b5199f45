package dev.hindsight.remote.read;

import dev.hindsight.remote.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.TreeMap;

/**
 * A table or view, as its database describes it now.
 *
 * @param sql its name, quoted
 * @param primaryKey empty for a view, or a table without one
 */
public record RemoteTable(String sql, List<ResultField> fields, List<ResultField> primaryKey) {

    public static RemoteTable describe(RemoteSession session, TableName name) throws SQLException {
        String sql = name.quoted(session.kind());
        List<ResultField> fields = session.describe(RemoteSql.of("select * from " + sql));
        var primaryKey = new TreeMap<Integer, ResultField>();
        try (ResultSet key = session.primaryKey(name)) {
            while (key.next()) {
                int place = key.getInt("KEY_SEQ");
                ResultField.named(key.getString("COLUMN_NAME"), fields)
                        .ifPresent(field -> primaryKey.put(place, field));
            }
        }
        return new RemoteTable(sql, fields, List.copyOf(primaryKey.values()));
    }
}
