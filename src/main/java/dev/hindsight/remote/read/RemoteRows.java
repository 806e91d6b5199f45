package dev.hindsight.remote.read;

import dev.hindsight.input.cell.Cells;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A query's result as it streams in. Only a few megabytes of it, or one row, are in memory at a time. */
public final class RemoteRows {

    /**
     * What the reader knows of the rows.
     *
     * @param zone in which it will read a time without an offset
     * @param isKey whether a field is part of what names a row
     */
    public record Reader(ZoneId zone, Predicate<ResultField> isKey) {}

    /** Moves a result to its next row of data, and says whether there is one. */
    interface Step {
        boolean next() throws SQLException;
    }

    /** Gets one field of the current row, in a form that {@link dev.hindsight.input.rows.NativeRows} takes. */
    public interface Cell {
        @Nullable
        Object get() throws SQLException;
    }

    private final RemoteSession session;
    private final ResultSet result;
    private final List<ResultField> fields;
    private final Step step;

    RemoteRows(RemoteSession session, ResultSet result, List<ResultField> fields, Step step) {
        this.session = session;
        this.result = result;
        this.fields = fields;
        this.step = step;
    }

    public List<ResultField> fields() {
        return fields;
    }

    public boolean next() throws SQLException {
        session.checkTime();
        return step.next();
    }

    /** A value that the driver cannot read, such as a date with no month, is a fault of its row alone. */
    public Cell cell(ResultField field) {
        RemoteSession.Getter getter = session.getter(field);
        return () -> {
            try {
                return getter.get(result);
            } catch (SQLDataException | DateTimeException unreadable) {
                return new Cells.Unreadable(
                        shown(field),
                        "Not a valid " + field.typeName() + ". Mend it in the source, or convert it in a query.");
            }
        };
    }

    /** The database's own text. */
    public @Nullable String text(ResultField field) throws SQLException {
        return result.getString(field.position());
    }

    public byte @Nullable [] bytes(ResultField field) throws SQLException {
        return result.getBytes(field.position());
    }

    private String shown(ResultField field) throws SQLException {
        try {
            return Objects.toString(text(field), "?");
        } catch (SQLDataException | DateTimeException notEvenAsText) {
            return "?";
        }
    }
}
