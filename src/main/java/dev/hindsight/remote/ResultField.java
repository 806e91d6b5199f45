package dev.hindsight.remote;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.model.FieldNames;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A column of a result.
 *
 * @param position counted from 1
 * @param type one of {@link Types}
 * @param typeName the database's own, in lower case
 */
public record ResultField(int position, String name, int type, String typeName) {

    public static List<ResultField> allOf(ResultSet rows) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        var fields = new ArrayList<ResultField>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String typeName = Objects.requireNonNullElse(columns.getColumnTypeName(i), "");
            fields.add(new ResultField(
                    i, columns.getColumnLabel(i), columns.getColumnType(i), typeName.toLowerCase(Locale.ROOT)));
        }
        return fields;
    }

    public boolean mayFill(FieldSpec slot) {
        return Stream.concat(Stream.of(slot.name()), slot.aliases().stream())
                .map(FieldNames::normalize)
                .anyMatch(FieldNames.normalize(name)::equals);
    }

    public boolean isExactNumber() {
        return switch (type) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL -> true;
            default -> false;
        };
    }

    public boolean isBit() {
        return type == Types.BIT || type == Types.BOOLEAN;
    }

    public boolean isBinary() {
        return switch (type) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> true;
            default -> false;
        };
    }

    /** Whether a value that is read and then sent back is sure to equal itself, in any session. */
    public boolean travelsUnchanged() {
        return switch (type) {
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR, Types.DATE -> true;
            default -> isExactNumber() || isBinary() || typeName.equals("uuid");
        };
    }
}
