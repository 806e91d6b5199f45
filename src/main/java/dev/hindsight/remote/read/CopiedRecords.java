package dev.hindsight.remote.read;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.raw.LineHasher;
import dev.hindsight.input.raw.RawRecords;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads a PostgreSQL query by {@code COPY}. The server then never waits for a fetch, and each row comes as a line that can
 * be hashed. Skipped lines wait in a temporary file, since a query need not give the same rows twice.
 */
public final class CopiedRecords implements RawRecords {

    /** Carries a failure through the methods of {@link Records}. */
    private static final class Failed extends RuntimeException {
        private final SQLException failure;

        Failed(SQLException failure) {
            this.failure = failure;
        }
    }

    /** The driver takes in a line of any length, and escapes can double a row. So the server refuses a larger one. */
    private static final long MAX_ROW_BYTES = Runtime.getRuntime().maxMemory() / 10;

    /** Plain SQL cannot raise an error, but a cast that fails quotes its text. */
    private static final String TOO_LARGE = "hindsight_row_too_large";

    private final RemoteSession session;
    private final CopyOut copy;
    private final List<ResultField> fields;
    private final List<String> names;
    private final CopyText text;
    private final LineHasher hasher;
    private final ExternalSorter skipped = ExternalSorter.forOrderedInput();
    private final ByteWriter out = new ByteWriter();
    private byte @Nullable [] peeked;
    private long rows;

    private CopiedRecords(RemoteSession session, CopyOut copy, List<ResultField> fields, BitSet unusedFields) {
        this.session = session;
        this.copy = copy;
        this.fields = fields;
        names = fields.stream().map(ResultField::name).toList();
        text = new CopyText(fields, unusedFields);
        hasher = new LineHasher('\t', LineHasher.NO_QUOTE, unusedFields);
    }

    /** COPY takes no parameters, and none of the escapes that the driver would rewrite. */
    public static boolean canRead(RemoteSession session, RemoteSql query) {
        return session instanceof PostgresSession
                && query.parameters().isEmpty()
                && query.text().chars().noneMatch(c -> c == '?' || c == '{');
    }

    /** Runs the query for a reader. The unused fields, which go by their places, are read as null. */
    public static void read(
            RemoteSession session,
            RemoteSql query,
            List<ResultField> fields,
            BitSet unusedFields,
            Consumer<RawRecords> reader)
            throws SQLException {
        // All rows come of one statement, so the connection's own timeout has to notice a stall.
        session.execute(RemoteSql.of(
                "select set_config('statement_timeout', ?, true)",
                session.timeLeft().toMillis() + 1));
        session.executePlain(CopyText.SETTINGS);
        PGConnection postgres = session.connection().unwrap(PGConnection.class);
        String statement = "copy "
                + refusingLargeRows(new MeasuredQuery(query, fields))
                        .inParentheses()
                        .text() + " to stdout";
        try (var records = new CopiedRecords(session, postgres.getCopyAPI().copyOut(statement), fields, unusedFields)) {
            reader.accept(records);
        } catch (SQLException failure) {
            throw afterCancelling(postgres, failure);
        } catch (Failed carried) {
            throw afterCancelling(postgres, carried.failure);
        }
    }

    @Override
    public String layout() {
        return "copy " + fields;
    }

    @Override
    public List<String> header() {
        return names;
    }

    @Override
    public @Nullable HashValue128 peek() {
        peeked = nextLine();
        return peeked == null ? null : hasher.hash(peeked, 0, peeked.length - 1);
    }

    @Override
    public long skip() {
        skipped.add(new MemberRecord(
                MemberKey.LOWEST,
                out.varint(++rows).sized(Objects.requireNonNull(nextLine())).drain()));
        return rows;
    }

    @Override
    public @Nullable Row next() {
        byte[] line = nextLine();
        return line == null ? null : new Row(++rows, names, text.cellsOf(line), null);
    }

    @Override
    public Records again() {
        MemberCursor lines = skipped.sorted();
        return new Records() {
            @Override
            public @Nullable Row next() {
                MemberRecord line = lines.next();
                if (line == null) {
                    return null;
                }
                var in = new ByteReader(line.payload());
                return new Row(in.varint(), names, text.cellsOf(in.sized()), null);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {
        skipped.close();
    }

    private byte @Nullable [] nextLine() {
        byte[] line = peeked;
        peeked = null;
        try {
            if (line == null && copy.isActive()) {
                session.checkTime();
                line = copy.readFromCopy();
            }
            return line;
        } catch (SQLException failure) {
            throw new Failed(failure);
        }
    }

    private static RemoteSql refusingLargeRows(MeasuredQuery rows) {
        return rows.canHaveLongRows()
                ? rows.selectAll()
                        .selecting("*")
                        .followedBy(" where (case when %s > %d then '%s' end)::integer is null"
                                .formatted(rows.size(), MAX_ROW_BYTES, TOO_LARGE))
                : rows.query();
    }

    /** A server that is sleeping or waiting for a lock would not notice that its reader has gone. */
    private static SQLException afterCancelling(PGConnection postgres, SQLException failure) {
        if (String.valueOf(failure.getMessage()).contains(TOO_LARGE)) {
            return new SQLException(
                    "A row takes over " + (MAX_ROW_BYTES >> 20) + " MB. Leave its largest columns out, with a query.");
        }
        try {
            postgres.cancelQuery();
        } catch (SQLException alreadyGone) {
            failure.addSuppressed(alreadyGone);
        }
        return failure;
    }
}
