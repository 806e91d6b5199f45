package dev.hindsight.remote.read;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;

/**
 * Reads a PostgreSQL query by {@code COPY}. The server then never waits for a fetch, and each row comes as a line whose hash
 * tells whether it has been seen before. The others go into a result of the driver's, so that values are read as from any query.
 */
final class CopiedQuery implements RemoteRows.Step {
    private static final String ESCAPES = "bfnrtv";
    private static final String ESCAPED = "\b\f\n\r\t\013";

    /** The driver takes in a line of any length, and escapes can double a row. So the server refuses a larger one. */
    private static final long MAX_ROW_BYTES = Runtime.getRuntime().maxMemory() / 10;

    /** Plain SQL cannot raise an error, but a cast that fails quotes its text. */
    private static final String TOO_LARGE = "hindsight_row_too_large";

    private final RemoteSession session;
    private final CopyOut copy;
    private final Predicate<HashValue128> skips;
    private final int width;
    private final ResultSet result;
    private Tuple row;
    private @Nullable HashValue128 rawHash;

    private CopiedQuery(RemoteSession session, RemoteSql query, List<ResultField> fields, Predicate<HashValue128> skips)
            throws SQLException {
        this.session = session;
        this.skips = skips;
        width = fields.size();
        row = new Tuple(width);
        result = session.connection()
                .createStatement()
                .unwrap(BaseStatement.class)
                .createDriverResultSet(
                        fields.stream()
                                .map(field -> new Field(field.name(), oidOf(field)))
                                .toArray(Field[]::new),
                        new AbstractList<>() {
                            @Override
                            public Tuple get(int index) {
                                return row;
                            }

                            @Override
                            public int size() {
                                return Integer.MAX_VALUE;
                            }
                        });
        // All rows come of one statement, so the connection's own timeout has to notice a stall.
        session.execute(RemoteSql.of(
                "select set_config('statement_timeout', ?, true)",
                session.timeLeft().toMillis() + 1));
        String statement = "copy "
                + refusingLargeRows(new MeasuredQuery(query, fields))
                        .inParentheses()
                        .text() + " to stdout";
        copy = cancellingOnFailure(() -> postgres().getCopyAPI().copyOut(statement));
    }

    /** COPY takes no parameters, and none of the escapes that the driver would rewrite. */
    static boolean canRead(RemoteSql query) {
        return query.parameters().isEmpty() && query.text().chars().noneMatch(c -> c == '?' || c == '{');
    }

    static RemoteRows open(
            RemoteSession session, RemoteSql query, List<ResultField> fields, Predicate<HashValue128> skips)
            throws SQLException {
        var copied = new CopiedQuery(session, query, fields, skips);
        return new RemoteRows(session, copied.result, fields, copied);
    }

    @Override
    public boolean next() throws SQLException {
        for (byte[] line; (line = cancellingOnFailure(copy::readFromCopy)) != null; session.checkTime()) {
            rawHash = Hashing.xxh3_128().hashBytesTo128Bits(line);
            if (!skips.test(rawHash)) {
                row = new Tuple(valuesOf(line));
                return result.next();
            }
        }
        return false;
    }

    @Override
    public @Nullable HashValue128 rawHash() {
        return rawHash;
    }

    private static RemoteSql refusingLargeRows(MeasuredQuery rows) {
        return rows.canHaveLongRows()
                ? rows.selectAll()
                        .selecting("*")
                        .followedBy(" where (case when %s > %d then '%s' end)::integer is null"
                                .formatted(rows.size(), MAX_ROW_BYTES, TOO_LARGE))
                : rows.query();
    }

    /** Each value is followed by a tab or by the line's end. Its own tabs, line ends and backslashes are written as in C. */
    private byte[][] valuesOf(byte[] line) {
        byte[][] values = new byte[width][];
        int read = 0;
        for (int field = 0; field < width; field++, read++) {
            boolean isNull = line[read] == '\\' && line[read + 1] == 'N';
            int start = read;
            int end = start;
            for (; line[read] != '\t' && line[read] != '\n'; read++) {
                byte next = line[read];
                if (next == '\\') {
                    int escape = ESCAPES.indexOf(line[++read]);
                    next = escape < 0 ? line[read] : (byte) ESCAPED.charAt(escape);
                }
                line[end++] = next;
            }
            if (!isNull) {
                values[field] = Arrays.copyOfRange(line, start, end);
            }
        }
        return values;
    }

    private interface Call<T> {
        T get() throws SQLException;
    }

    /** A server that is sleeping or waiting for a lock would not notice that its reader has gone. */
    private <T> T cancellingOnFailure(Call<T> call) throws SQLException {
        try {
            return call.get();
        } catch (SQLException failure) {
            if (String.valueOf(failure.getMessage()).contains(TOO_LARGE)) {
                throw new SQLException("A row takes over " + (MAX_ROW_BYTES >> 20)
                        + " MB. Leave its largest columns out, with a query.");
            }
            try {
                postgres().cancelQuery();
            } catch (SQLException alreadyGone) {
                failure.addSuppressed(alreadyGone);
            }
            throw failure;
        }
    }

    private PGConnection postgres() throws SQLException {
        return session.connection().unwrap(PGConnection.class);
    }

    /** Any type that {@link SqlDialect#getter} reads as text can be text here. */
    private static int oidOf(ResultField field) {
        return switch (field.type()) {
            case Types.SMALLINT, Types.INTEGER -> Oid.INT4;
            case Types.BIGINT -> Oid.INT8;
            case Types.NUMERIC -> Oid.NUMERIC;
            case Types.REAL -> Oid.FLOAT4;
            case Types.DOUBLE -> Oid.FLOAT8;
            case Types.BIT, Types.BOOLEAN -> Oid.BOOL;
            case Types.BINARY -> Oid.BYTEA;
            case Types.DATE -> Oid.DATE;
            case Types.TIMESTAMP -> field.typeName().equals("timestamptz") ? Oid.TIMESTAMPTZ : Oid.TIMESTAMP;
            default -> Oid.TEXT;
        };
    }
}
