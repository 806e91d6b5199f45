package dev.hindsight.source.flag;

import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.remote.read.ResultField;
import dev.hindsight.source.declared.SyncFlag;
import dev.hindsight.source.read.OpenSource;
import dev.hindsight.source.read.SourceRelation;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The SQL for a table with a sync flag. Each row is read with a digest that its database computes, and its flag is set by
 * an update that computes the digest again. So a row that has changed since stays pending, with no lock held in between.
 */
final class FlaggedTable {

    /**
     * Identifies a row that was read, for as long as it is unchanged.
     *
     * @param locator the values of the locating fields, or no bytes if one of them is null
     */
    @SuppressWarnings("ArrayRecordComponent") // Marks are never compared.
    record RowMark(byte[] locator, String digest) {}

    private static final int ROWS_PER_UPDATE = 200;

    /** SQL Server takes 2,100. */
    private static final int PARAMETERS_PER_UPDATE = 2000;

    private final DatabaseKind database;
    private final String table;
    private final ZoneId zone;
    private final SyncFlag flag;
    private final List<ResultField> dataFields;
    private final String dataNames;

    /** The SQL for a row's digest. */
    private final String digest;

    /** Whether a row's digest may differ between reading and writing. That takes a view, which has no primary key. */
    private final boolean mayComputeOtherwise;

    /** The fields by which an index finds a row. They need not be unique, since the digest decides. */
    private final List<ResultField> locatingFields;

    FlaggedTable(SourceRelation.Table relation, SyncFlag flag, OpenSource source) throws SQLException {
        ResultField flagField = relation.require("syncFlag.column", flag.column());
        this.flag = flag.typedFor(flagField);
        RemoteSession session = source.session();
        database = session.kind();
        table = relation.table().sql();
        zone = source.zone();
        mayComputeOtherwise =
                session.writesInServersZone() && relation.primaryKey().isEmpty();
        dataFields = relation.fields().stream()
                .filter(Predicate.not(flagField::equals))
                .toList();
        dataNames = session.namesOf(dataFields);
        digest = session.digest(dataFields);
        Predicate<ResultField> isKey =
                relation.primaryKey().isEmpty() ? source.intake()::isKey : relation.primaryKey()::contains;
        locatingFields = dataFields.stream()
                .filter(isKey)
                .filter(ResultField::travelsUnchanged)
                .toList();
    }

    /**
     * Selects the data, then the locating fields once more, and then the digest, so that each cell is read once and in
     * order.
     */
    RemoteSql selectPending() {
        return selectPending(dataNames + ", ");
    }

    List<ResultField> dataFieldsOf(RemoteRows pending) {
        return pending.fields().subList(0, dataFields.size());
    }

    RowMark markOf(RemoteRows pending) throws SQLException {
        List<ResultField> fields = pending.fields();
        int last = fields.size() - 1;
        var locator = new ByteWriter();
        for (ResultField field : fields.subList(last - locatingFields.size(), last)) {
            byte[] value = field.isBinary() ? pending.bytes(field) : utf8(pending.text(field));
            if (value == null) {
                locator.clear();
                break;
            }
            locator.sized(value);
        }
        return new RowMark(locator.drain(), Objects.requireNonNull(pending.text(fields.get(last))));
    }

    int rowsPerUpdate() {
        return Math.min(ROWS_PER_UPDATE, PARAMETERS_PER_UPDATE / (locatingFields.size() + 1));
    }

    /** Sets the flags in a transaction of their own. */
    void setDone(RemoteSession session, List<RowMark> rows) throws SQLException {
        session.beginWriting(zone);
        if (update(session, rows) < rows.size() && mayComputeOtherwise) {
            update(session, asSeenForWriting(session, rows));
        }
        session.commit();
    }

    private int update(RemoteSession session, List<RowMark> rows) throws SQLException {
        if (rows.isEmpty()) {
            return 0;
        }
        return session.execute(RemoteSql.of(
                        "update %s set %s = ? where".formatted(table, database.quote(flag.column())), flag.done())
                .followedBy(isPending())
                .followedBy("and")
                .followedBy(locating(rows).inParentheses())
                .followedBy(
                        "and %s in (%s)".formatted(digest, repeat("?", rows.size(), ", ")),
                        rows.stream().map(RowMark::digest).toArray()));
    }

    /**
     * What a view computes from a TIMESTAMP follows the session's zone, and so does the digest. This locks the rows,
     * compares them in the zone in which they were read, and gives those that are unchanged with their digests for writing.
     */
    private List<RowMark> asSeenForWriting(RemoteSession session, List<RowMark> rows) throws SQLException {
        Set<String> loaded = rows.stream().map(RowMark::digest).collect(Collectors.toSet());
        Map<ByteBuffer, Boolean> isUnchanged = new HashMap<>();
        session.useZoneOfReading(true);
        forEachLocked(
                session,
                rows,
                row -> isUnchanged.merge(
                        ByteBuffer.wrap(row.locator()), loaded.contains(row.digest()), Boolean::logicalAnd));
        session.useZoneOfReading(false);
        List<RowMark> unchanged = new ArrayList<>();
        forEachLocked(session, rows, row -> {
            if (isUnchanged.getOrDefault(ByteBuffer.wrap(row.locator()), false)) {
                unchanged.add(row);
            }
        });
        return unchanged;
    }

    private void forEachLocked(RemoteSession session, List<RowMark> rows, Consumer<RowMark> each) throws SQLException {
        RemoteRows locked = session.read(
                selectPending("")
                        .followedBy("and")
                        .followedBy(locating(rows).inParentheses())
                        .followedBy("for update"),
                new RemoteRows.Reader(zone, field -> false));
        while (locked.next()) {
            each.accept(markOf(locked));
        }
    }

    private RemoteSql selectPending(String data) {
        String located = locatingFields.stream()
                .map(field -> database.quote(field.name()) + " as hindsight_key_" + field.position() + ", ")
                .collect(Collectors.joining());
        return RemoteSql.of("select %s%s%s as hindsight_digest from %s where".formatted(data, located, digest, table))
                .followedBy(isPending());
    }

    private RemoteSql locating(List<RowMark> rows) {
        if (locatingFields.isEmpty()) {
            return RemoteSql.of("1 = 1");
        }
        List<RowMark> whole =
                rows.stream().filter(row -> row.locator().length > 0).toList();
        List<String> alternatives = new ArrayList<>();
        if (whole.size() < rows.size()) {
            alternatives.add(eachLocatingField(" is null", " or "));
        }
        if (locatingFields.size() == 1 && !whole.isEmpty()) {
            alternatives.add(eachLocatingField(" in (" + repeat("?", whole.size(), ", ") + ")", ""));
        } else {
            alternatives.addAll(Collections.nCopies(whole.size(), eachLocatingField(" = ?", " and ")));
        }
        List<Object> values = new ArrayList<>();
        for (RowMark row : whole) {
            var locator = new ByteReader(row.locator());
            locatingFields.forEach(field -> values.add(nextValue(locator, field)));
        }
        return new RemoteSql(String.join(" or ", alternatives), values);
    }

    private static Object nextValue(ByteReader locator, ResultField field) {
        if (field.isBinary()) {
            return locator.sized();
        }
        return field.isExactNumber() ? new BigDecimal(locator.sizedText()) : locator.sizedText();
    }

    private String eachLocatingField(String test, String separator) {
        return locatingFields.stream()
                .map(field -> database.quote(field.name()) + test)
                .collect(Collectors.joining(separator));
    }

    private RemoteSql isPending() {
        String column = database.quote(flag.column());
        return flag.pending() == null
                ? RemoteSql.of(column + " is null")
                : RemoteSql.of(column + " = ?", flag.pending());
    }

    private static String repeat(String text, int times, String separator) {
        return String.join(separator, Collections.nCopies(times, text));
    }

    private static byte @Nullable [] utf8(@Nullable String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }
}
