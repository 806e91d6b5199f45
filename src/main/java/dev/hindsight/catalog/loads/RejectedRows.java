package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.value.MemberKey;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The rows that loads have set aside. There may be a hundred thousand to a load, so they are not entities. */
@Component
public class RejectedRows {

    /** The member of a row whose key could not be read, which might be anybody's. No real key is encoded like this. */
    public static final MemberKey ANYBODY = new MemberKey(new byte[] {(byte) 0xFF});

    /** The member of a row whose key is blank or too long, and of a stored row that has lost its cells. */
    public static final MemberKey NOBODY = MemberKey.LOWEST;

    /**
     * A row with the member that its key names.
     *
     * @param mayBeAnybodys whether the row may hold values of other members
     * @param heldAt the time of its values, which a horizon goes by
     */
    public record OfMember(MemberKey member, RejectedRow row, boolean mayBeAnybodys, Instant heldAt) {}

    private static final int BATCH_ROWS = 1000;
    private static final int BATCH_BYTES = 2 << 20;

    private final JdbcTemplate jdbc;

    RejectedRows(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Whether it is a real member's key, and not one of the two stand-ins. */
    public static boolean isKey(MemberKey member) {
        return !member.equals(ANYBODY) && !member.equals(NOBODY);
    }

    public void add(Dimension dimension, long loadId, Iterator<OfMember> rows) {
        while (rows.hasNext()) {
            List<Object[]> batch = new ArrayList<>();
            for (long bytes = 0; rows.hasNext() && batch.size() < BATCH_ROWS && bytes < BATCH_BYTES; ) {
                OfMember next = rows.next();
                String content = StoredJson.write(next.row());
                // What was read as the key of a misshapen row may be a value too, so it goes with the cells.
                boolean emptied =
                        next.mayBeAnybodys() && next.row().equals(next.row().withoutValues());
                MemberKey member = emptied ? NOBODY : next.member();
                batch.add(new Object[] {
                    dimension.id(),
                    loadId,
                    next.row().row(),
                    member.bytes(),
                    content,
                    next.mayBeAnybodys() && !emptied,
                    next.heldAt().atOffset(ZoneOffset.UTC)
                });
                bytes += content.length();
            }
            jdbc.batchUpdate("insert into hindsight.rejected_row values (?, ?, ?, ?, ?, ?, ?)", batch);
        }
    }

    /** The load's next rows: at least one if there is any, but fewer than the limit if they are wide. */
    public List<RejectedRow> after(long loadId, long row, int limit) {
        return jdbc.query(
                """
                select content from (
                    select row_number, content, sum(octet_length(content)) over (order by row_number) - octet_length(content) as bytes_before
                    from hindsight.rejected_row where load_id = ? and row_number > ? order by row_number limit ?) next
                where bytes_before < ? order by row_number
                """,
                (result, number) -> StoredJson.read(result.getString(1), RejectedRow.class),
                loadId,
                row,
                limit,
                BATCH_BYTES);
    }

    /** Hands over all of the load's rows, in order. */
    public void forEach(long loadId, Consumer<RejectedRow> rows) {
        for (List<RejectedRow> batch = after(loadId, 0, BATCH_ROWS);
                !batch.isEmpty();
                batch = after(loadId, batch.get(batch.size() - 1).row(), BATCH_ROWS)) {
            batch.forEach(rows);
        }
    }

    /** The members, among these, that have a row. */
    public List<MemberKey> withRows(Dimension dimension, List<MemberKey> members) {
        return jdbc.query(
                "select distinct member_key from hindsight.rejected_row where dimension_id = ? and member_key = any (?)",
                (row, number) -> new MemberKey(row.getBytes(1)),
                dimension.id(),
                keysOf(members));
    }

    public void erase(Dimension dimension, List<MemberKey> members) {
        jdbc.update(
                "delete from hindsight.rejected_row where dimension_id = ? and member_key = any (?)",
                dimension.id(),
                keysOf(members));
    }

    public void eraseColumns(Dimension dimension, List<MemberKey> members, List<Column> columns) {
        forEachWhere(
                dimension,
                "member_key = any (?)",
                (loadId, row) -> storeWithout(columns, loadId, row),
                keysOf(members));
    }

    /** Empties the rows that could hold any member's values, as every erasure must. */
    public void emptyAnybodys(Dimension dimension) {
        forEachWhere(dimension, "may_be_anybodys", this::empty);
    }

    /** Removes the rows whose values are from before a time. */
    public void forgetBefore(Instant horizon, Dimension dimension) {
        jdbc.update(
                "delete from hindsight.rejected_row where dimension_id = ? and held_at < ?",
                dimension.id(),
                horizon.atOffset(ZoneOffset.UTC));
    }

    /** Empties the rows in which the columns' values could be in any cell. A blank key moves no cell. */
    public void dropColumns(Dimension dimension, List<Column> columns) {
        forEachWhere(dimension, "may_be_anybodys and member_key <> ?", this::empty, (Object) NOBODY.bytes());
        for (long loadId : jdbc.query(
                "select distinct load_id from hindsight.rejected_row where dimension_id = ?",
                (row, number) -> row.getLong(1),
                dimension.id())) {
            forEach(loadId, row -> storeWithout(columns, loadId, row));
        }
    }

    /** Reads one row at a time, since each may be megabytes wide. */
    private void forEachWhere(
            Dimension dimension, String condition, BiConsumer<Long, RejectedRow> action, Object... arguments) {
        jdbc.query(
                        "select load_id, row_number from hindsight.rejected_row where dimension_id = " + dimension.id()
                                + " and " + condition,
                        (row, number) -> Map.entry(row.getLong(1), row.getLong(2)),
                        arguments)
                .forEach(place -> action.accept(
                        place.getKey(),
                        after(place.getKey(), place.getValue() - 1, 1).get(0)));
    }

    /** The keys as one parameter. */
    private static Object keysOf(List<MemberKey> members) {
        return members.stream().map(MemberKey::bytes).toArray(byte[][]::new);
    }

    private void empty(long loadId, RejectedRow row) {
        jdbc.update(
                "update hindsight.rejected_row set content = ?, member_key = ?, may_be_anybodys = false where load_id = ? and row_number = ?",
                StoredJson.write(row.withoutValues()),
                NOBODY.bytes(),
                loadId,
                row.row());
    }

    private void storeWithout(List<Column> columns, long loadId, RejectedRow row) {
        RejectedRow without = row.without(columns);
        if (!without.equals(row)) {
            jdbc.update(
                    "update hindsight.rejected_row set content = ? where load_id = ? and row_number = ?",
                    StoredJson.write(without),
                    loadId,
                    row.row());
        }
    }
}
