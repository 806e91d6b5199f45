package dev.hindsight.input.cell;

import dev.hindsight.model.value.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pass over the data rows of a file, before any types. Each format has its own. */
public interface Records extends AutoCloseable {

    /**
     * One data row.
     *
     * @param number counted from 1 among the data rows
     * @param line the line of the file, or the row of the sheet, on which it starts; 0 if it has none
     * @param fields the same list as in the row before wherever the names are the same, so they are matched once
     * @param cells see {@link Cells}
     * @param fault what is wrong with the row as a whole, in which case the cells need not match the fields
     */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared, and there are millions.
    record Row(
            long number,
            long line,
            List<String> fields,
            @Nullable Object[] cells,
            @Nullable String fault) {

        /** A row that has no line. */
        public Row(long number, List<String> fields, @Nullable Object[] cells, @Nullable String fault) {
            this(number, 0, fields, cells, fault);
        }
    }

    /** What the format implies about a cell that holds text. */
    enum Notation {
        PLAIN,
        /** Files with semicolons come from places where {@code 1.234} may be a thousand and more. */
        SEMICOLONS,
        /** Text for a {@code json} column is a JSON string. In the other notations it is a JSON document. */
        JSON
    }

    /** The fields of every row, or null where each row names its own. */
    default @Nullable List<String> header() {
        return null;
    }

    /** The type of each field, where the file states them. */
    default Map<String, ColumnType> declaredTypes() {
        return Map.of();
    }

    default Notation notation() {
        return Notation.PLAIN;
    }

    /** The one source table that the change events read so far came from, or null if there is none. */
    default @Nullable String table() {
        return null;
    }

    /** The next row, or null at the end. */
    @Nullable
    Row next();

    @Override
    void close();
}
