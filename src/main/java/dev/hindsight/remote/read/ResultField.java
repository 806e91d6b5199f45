package dev.hindsight.remote.read;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A column of a result.
 *
 * @param position counted from 1
 * @param type one of {@link Types}
 * @param typeName the database's own, in lower case
 * @param precision for a binary type, its length in bytes
 */
public record ResultField(int position, String name, int type, String typeName, int precision) {

    static List<ResultField> allOf(ResultSetMetaData columns) throws SQLException {
        var fields = new ArrayList<ResultField>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String typeName = Objects.requireNonNullElse(columns.getColumnTypeName(i), "");
            fields.add(new ResultField(
                    i,
                    columns.getColumnLabel(i),
                    columns.getColumnType(i),
                    typeName.toLowerCase(Locale.ROOT),
                    columns.getPrecision(i)));
        }
        return fields;
    }

    /** The field of this name or, if there is none, one whose name differs only in letter case. */
    public static Optional<ResultField> named(String name, List<ResultField> fields) {
        return first(fields, name::equals).or(() -> first(fields, name::equalsIgnoreCase));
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

    public boolean isDateOrTimestamp() {
        return type == Types.DATE || type == Types.TIMESTAMP || typeName.equals("datetimeoffset");
    }

    /** Whether a value that is read and then sent back is sure to equal itself, in any session. */
    public boolean travelsUnchanged() {
        return switch (type) {
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR, Types.DATE -> true;
            default -> isExactNumber() || isBinary() || typeName.equals("uuid");
        };
    }

    boolean isFloatingPoint() {
        return type == Types.REAL || type == Types.FLOAT || type == Types.DOUBLE;
    }

    /** This field at another position in another result. */
    public ResultField at(int otherPosition) {
        return new ResultField(otherPosition, name, type, typeName, precision);
    }

    ResultField withTypeName(String other) {
        return new ResultField(position, name, type, other, precision);
    }

    private static Optional<ResultField> first(List<ResultField> fields, Predicate<String> hasName) {
        return fields.stream().filter(field -> hasName.test(field.name())).findFirst();
    }
}
