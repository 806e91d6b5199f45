package dev.hindsight.source;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.RowSpec;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.remote.RemoteSession;
import dev.hindsight.remote.RemoteTable;
import dev.hindsight.remote.ResultField;
import dev.hindsight.remote.SqlDialect;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The pending rows of a table with a sync flag. Each is read with a digest that its database computes, and is marked by
 * an update that computes the digest again. So a row that has changed since stays pending, with no lock held in between.
 */
final class PendingRows implements AutoCloseable {

    private static final int ROWS_PER_UPDATE = 200;

    /** SQL Server takes 2,100. */
    private static final int PARAMETERS_PER_UPDATE = 2000;

    private final SqlDialect dialect;
    private final RemoteTable table;
    private final ZoneId zone;
    private final ResultField flag;
    private final @Nullable Object pending;
    private final Object done;
    private final List<ResultField> fields;
    /** Lets an index find a row again. It need not be unique, since the digest decides. */
    private final List<ResultField> locator;

    private final ExternalSorter read;

    PendingRows(
            SourceDefinition.SyncFlag syncFlag, RemoteTable table, SqlDialect dialect, RowSpec shape, Tuning tuning) {
        this.dialect = dialect;
        this.table = table;
        zone = shape.zone();
        flag = table.field(syncFlag.column())
                .orElseThrow(() -> ErrorCode.INVALID_DEFINITION.problem("syncFlag.column is %s, and the table has %s."
                        .formatted(
                                Excerpt.quoted(syncFlag.column()),
                                Excerpt.of(RemoteTable.list(table.fields(), dialect)))));
        pending = syncFlag.pending() == null ? null : forFlag(syncFlag.pending());
        done = forFlag(syncFlag.done());
        fields = table.fields().stream().filter(field -> !field.equals(flag)).toList();
        Predicate<ResultField> isKey = table.primaryKey().isEmpty()
                ? field -> shape.slots().stream().filter(FieldSpec::key).anyMatch(field::mayFill)
                : table.primaryKey()::contains;
        locator = fields.stream()
                .filter(isKey)
                .filter(ResultField::travelsUnchanged)
                .toList();
        read = new ExternalSorter(tuning);
    }

    /** All but the flag. */
    List<ResultField> fields() {
        return fields;
    }

    /** The table's columns in their places, then the locator and the digest, so that each cell is read once. */
    PreparedStatement select(RemoteSession session, String order) throws SQLException {
        String located = locator.stream()
                .map(field -> dialect.quote(field.name()) + " as hindsight_key_" + field.position() + ", ")
                .collect(Collectors.joining());
        PreparedStatement select = session.prepare("select %s, %s%s from %s where %s%s"
                .formatted(
                        RemoteTable.list(table.fields(), dialect),
                        located,
                        dialect.digest(fields),
                        table.sql(),
                        isPending(),
                        order));
        if (pending != null) {
            dialect.bind(select, 1, pending);
        }
        return select;
    }

    void remember(ResultSet row) throws SQLException {
        int position = table.fields().size();
        var key = new ByteWriter();
        for (ResultField field : locator) {
            position++;
            byte[] value = field.isBinary() ? row.getBytes(position) : utf8(row.getString(position));
            if (value == null) {
                // A row without its key refuses the load.
                return;
            }
            key.sized(value);
        }
        byte[] digest = Objects.requireNonNull(utf8(row.getString(position + 1)));
        read.add(new MemberRecord(new MemberKey(key.drain()), digest));
    }

    boolean isEmpty() {
        return read.size() == 0;
    }

    /** Commits as it goes, so that the source's own writers wait for a few rows at most. */
    void markDone(RemoteSession session, Duration stallTimeout) throws SQLException {
        int size = Math.min(ROWS_PER_UPDATE, PARAMETERS_PER_UPDATE / (locator.size() + 1));
        MemberCursor cursor = read.sorted();
        while (cursor.peek() != null) {
            dialect.beginMarking(session.connection(), zone, stallTimeout);
            var rows = new ArrayList<MemberRecord>();
            for (MemberRecord row; rows.size() < size && (row = cursor.next()) != null; ) {
                rows.add(row);
            }
            mark(session, rows);
            session.connection().commit();
        }
    }

    private void mark(RemoteSession session, List<MemberRecord> rows) throws SQLException {
        var values = new ArrayList<Object>(List.of(done));
        if (pending != null) {
            values.add(pending);
        }
        for (MemberRecord row : rows) {
            var key = new ByteReader(row.member().bytes());
            locator.forEach(field -> values.add(
                    field.isBinary()
                            ? key.sized()
                            : field.isExactNumber() ? new BigDecimal(key.sizedText()) : key.sizedText()));
        }
        rows.forEach(row -> values.add(new String(row.payload(), StandardCharsets.UTF_8)));
        try (PreparedStatement update = session.prepare(update(rows.size()))) {
            for (int i = 0; i < values.size(); i++) {
                dialect.bind(update, i + 1, values.get(i));
            }
            update.executeUpdate();
        }
    }

    private String update(int rows) {
        String marks = String.join(", ", Collections.nCopies(rows, "?"));
        String oneRow = locator.stream()
                .map(field -> dialect.quote(field.name()) + " = ?")
                .collect(Collectors.joining(" and "));
        String located = switch (locator.size()) {
            case 0 -> "1 = 1";
            case 1 -> RemoteTable.list(locator, dialect) + " in (" + marks + ")";
            default -> String.join(" or ", Collections.nCopies(rows, oneRow));
        };
        return "update %s set %s = ? where %s and (%s) and %s in (%s)"
                .formatted(
                        table.sql(), dialect.quote(flag.name()), isPending(), located, dialect.digest(fields), marks);
    }

    private String isPending() {
        return dialect.quote(flag.name()) + (pending == null ? " is null" : " = ?");
    }

    /** In the column's own kind, since MySQL finds any word equal to the number 0. */
    private Object forFlag(Object value) {
        if (!flag.isExactNumber() && !flag.isBit()) {
            return value.toString();
        } else if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value.toString().matches("-?\\d{1,18}")) {
            return Long.valueOf(value.toString());
        }
        throw ErrorCode.INVALID_DEFINITION.problem(
                "syncFlag has %s, and its column is of type %s. Give a number or a boolean."
                        .formatted(Excerpt.quoted(value.toString()), flag.typeName()));
    }

    private static byte @Nullable [] utf8(@Nullable String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        read.close();
    }
}
