package dev.hindsight.maintenance.upgrade;

import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.journal.StatementCodec;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A journal as stored format 2 wrote it, where one kind of statement stood for every row that had no sequence. */
public final class Format2Journal {

    private static final String IS_ROW = StatementCodec.isOfKindSql(StatementCodec.ROW);

    private final DimensionTables tables;

    public Format2Journal(DimensionTables tables) {
        this.tables = tables;
    }

    /** The members that have both a full row with its own time and some other row, which may now outrank it. */
    public void forThoseWithExtractsAndRows(Consumer<MemberKey> members) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select member_key from %s group by member_key having bool_or(%s) and count(observed_at) > 0",
                        tables.journal(), StatementCodec.isOfKindSql(StatementCodec.LISTED_WITH_TIME)),
                row -> members.accept(new MemberKey(row.getBytes(1))));
    }

    /** For a feed with no {@code effectiveColumn}, where a row at its load's very time is taken to have had none of its own. */
    public void markRowsAtLoadTime(Feed feed) {
        List<Object[]> loads = tables.list(SqlFragment.format("""
                        select revision, effective_at from hindsight.load
                        where dimension_id = %s and feed_id = %s and journaled and mode not in ('FULL', 'CORRECTION')
                          and effective_at between earliest_time and latest_time
                        """, tables.dimensionId(), feed.id()), (row, number) ->
                new Object[] {row.getLong(1), row.getObject(2, OffsetDateTime.class)});
        tables.jdbc()
                .batchUpdate(
                        "update %s set statement = %s where arrival = ? and observed_at = ? and %s"
                                .formatted(tables.journal(), asKind(StatementCodec.ROW_AT_LOAD_TIME), IS_ROW),
                        loads);
    }

    public Optional<String> watermarkColumn(Feed feed) {
        return tables
                .list(SqlFragment.format("""
                                select definition #>> '{watermark,column}' from hindsight.source
                                where dimension_id = %s and feed_id = %s and definition #>> '{watermark,column}' is not null
                                """, tables.dimensionId(), feed.id()), (row, number) -> row.getString(1))
                .stream()
                .findFirst();
    }

    /**
     * Makes current rows of those that the feed's watermark read, but for a member's that had ends or sequences. Gives the
     * runs' arrivals.
     */
    public List<Long> markCurrentRows(Feed feed) {
        List<Position> runs = tables.list(
                SqlFragment.format("""
                        update hindsight.load
                        set earliest_time = least(earliest_time, greatest(effective_at, received_at)),
                            latest_time = greatest(latest_time, effective_at, received_at)
                        where batch_members > 0 and id in (
                            select load_id from hindsight.watermark where dimension_id = %1$s and feed_id = %2$s and scale = (
                                select scale from hindsight.watermark where dimension_id = %1$s and feed_id = %2$s
                                order by revision desc limit 1))
                        returning greatest(effective_at, received_at), revision
                        """, tables.dimensionId(), feed.id()),
                (row, number) ->
                        new Position(row.getObject(1, OffsetDateTime.class).toInstant(), row.getLong(2)));
        // A current row is a plain one with the run's time before its own.
        tables.jdbc()
                .batchUpdate(
                        """
                update %1$s set statement = overlay(%2$s placing ? from 2 for 0), observed_at = ?
                where arrival = ? and member_key in (
                    select member_key from %1$s where arrival = ? group by member_key having bool_and(%3$s))
                """.formatted(tables.journal(), asKind(StatementCodec.CURRENT_ROW), IS_ROW),
                        runs.stream()
                                .map(run -> new Object[] {
                                    new ByteWriter()
                                            .varint(Micros.of(run.time()))
                                            .drain(),
                                    Sql.parameter(run.time()),
                                    run.arrival(),
                                    run.arrival()
                                })
                                .toList());
        return runs.stream().map(Position::arrival).toList();
    }

    private static String asKind(int kind) {
        return "set_byte(statement, 0, get_byte(statement, 0) + " + (kind - StatementCodec.ROW) + ")";
    }
}
