package dev.hindsight.source;

import dev.hindsight.input.InputRow;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import dev.hindsight.model.RowError;
import dev.hindsight.remote.RemoteSession;
import dev.hindsight.remote.ResultField;
import dev.hindsight.remote.SqlDialect;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams a query's result as a load's rows. */
final class ResultRows {

    interface Witness {
        void saw(ResultSet row) throws SQLException;
    }

    /** Drivers fetch by rows, so their number follows the widest row so far, to keep a fetch near this size. */
    private static final int FETCH_CHARACTERS = 2 << 20;

    private static final int FIRST_FETCH = 16;
    private static final int LARGEST_FETCH = 5000;

    private final RemoteSession session;
    private final ResultSet rows;

    ResultRows(RemoteSession session, PreparedStatement query) throws SQLException {
        this.session = session;
        query.setFetchSize(FIRST_FETCH);
        this.rows = query.executeQuery();
    }

    List<ResultField> fields() throws SQLException {
        return ResultField.allOf(rows);
    }

    /**
     * @param fields those of the result that are part of the rows
     * @param witness is shown each row after the load has taken it
     */
    void stream(List<ResultField> fields, RowSpec shape, NativeRows natives, Consumer<InputRow> load, Witness witness)
            throws SQLException {
        NativeRows.Batch batch =
                natives.start(shape, fields.stream().map(ResultField::name).toList());
        List<SqlDialect.Getter> getters =
                fields.stream().map(session.dialect()::getter).toList();
        List<Boolean> wanted =
                fields.stream().map(field -> isWanted(field, shape)).toList();
        @Nullable Object[] values = new Object[fields.size()];
        long widest = 0;
        for (long number = 1; rows.next(); number++) {
            session.checkTime();
            long width = 0;
            for (int i = 0; i < values.length; i++) {
                ResultField field = fields.get(i);
                values[i] = wanted.get(i) ? get(getters.get(i), field, number) : null;
                width += Long.BYTES + (values[i] instanceof String text ? text.length() : 0);
                width += wanted.get(i) ? 0 : unreadWidth(field);
            }
            if (width > widest) {
                widest = width;
                rows.setFetchSize((int) Math.max(1, Math.min(LARGEST_FETCH, FETCH_CHARACTERS / widest)));
            }
            load.accept(batch.next(values));
            witness.saw(rows);
        }
    }

    /** A field that fills no column is left out of the row, so that no value of it can refuse the load. */
    private static boolean isWanted(ResultField field, RowSpec shape) {
        return field.name().isBlank() || shape.slots().stream().anyMatch(field::mayFill);
    }

    /** It is fetched all the same. */
    private int unreadWidth(ResultField field) throws SQLException {
        if (field.type() == Types.DATE || field.type() == Types.TIMESTAMP) {
            return 0;
        }
        return Objects.requireNonNullElse(rows.getString(field.position()), "").length();
    }

    private @Nullable Object get(SqlDialect.Getter getter, ResultField field, long number) throws SQLException {
        try {
            return getter.get(rows);
        } catch (SQLDataException | DateTimeException unreadable) {
            String fault = "Not a valid " + field.typeName() + ". Mend it in the source, or convert it in a query.";
            throw new Problem(
                    ErrorCode.INVALID_VALUE,
                    "Row " + number + ", " + field.name() + ": " + fault,
                    List.of(new RowError(number, field.name(), null, fault)));
        }
    }
}
