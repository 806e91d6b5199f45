package dev.hindsight.maintenance.upgrade;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.StoredMembers;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/**
 * Brings a dimension from stored format 2 to format 3. In format 2 one kind of statement stood for every row that had no
 * sequence, so the rows that now have kinds of their own are marked. The members whose history today's rules may change are
 * then recomputed. What does change is one new revision, so that the old ones stay as they were, and copies hear of it.
 */
final class Format2Upgrade {

    // A statement's first byte is its kind, which is 8 higher for a delete.
    private static final String IS_ROW = "get_byte(statement, 0) in (1, 9)";
    private static final String IS_LISTED_WITH_TIME = "get_byte(statement, 0) in (4, 12)";
    private static final String ROW_AS_ROW_AT_LOAD_TIME = "set_byte(statement, 0, get_byte(statement, 0) + 18)";
    private static final String ROW_AS_CURRENT_ROW = "set_byte(statement, 0, get_byte(statement, 0) + 19)";

    private final Turn turn;
    private final DimensionTables tables;
    private final Recomputer recomputer;

    Format2Upgrade(Turn turn, Recomputer recomputer) {
        this.turn = turn;
        this.tables = turn.tables();
        this.recomputer = recomputer;
    }

    void run() {
        var relations = new Relations(turn);
        Definition definition = turn.definition();
        try (WorkList members = recomputer.newWorkList(turn)) {
            addThoseWithExtractsAndRows(members);
            boolean hasExtractsBesideRows = !members.isEmpty();
            for (Feed feed : definition.feeds()) {
                if (watermarkColumn(feed)
                        .filter(column -> definition.isTimeOfRows(column, feed))
                        .isPresent()) {
                    new StoredMembers(tables).forThoseOfLoads(markCurrentRows(feed), members::add);
                }
                if (hasExtractsBesideRows && definition.inputOf(feed).effectiveColumn() == null) {
                    markRowsAtLoadTime(feed);
                }
            }
            recompute(members);
        }
        // Format 2's views would show a key twice once it has come back from an erasure.
        relations.refresh();
    }

    private void recompute(WorkList members) {
        try (WorkList changed = recomputer.newWorkList(turn)) {
            recomputer.preview(turn, recomputer.jobFor(turn, members), change -> {
                if (!change.writesNothing()) {
                    changed.add(change.member());
                }
            });
            if (!changed.isEmpty()) {
                Effect effect =
                        recomputer.apply(turn, recomputer.jobFor(turn, changed)).effect();
                turn.revise(Revision.Cause.REBUILD, null, Revision.MADE_BY_UPGRADE, effect);
            }
        }
    }

    /** Adds the members that have both a full row with its own time and some other row, which may now outrank it. */
    private void addThoseWithExtractsAndRows(WorkList members) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select member_key from %s group by member_key having bool_or(%s) and count(observed_at) > 0",
                        tables.journal(), IS_LISTED_WITH_TIME),
                row -> members.add(new MemberKey(row.getBytes(1))));
    }

    /** In a feed with no {@code effectiveColumn}, a row at its load's very time is taken to have had no time of its own. */
    private void markRowsAtLoadTime(Feed feed) {
        List<Object[]> loads = tables.list(SqlFragment.format("""
                select revision, effective_at from hindsight.load
                where dimension_id = %s and feed_id = %s and journaled and mode not in ('FULL', 'CORRECTION')
                  and effective_at between earliest_time and latest_time
                """, tables.dimensionId(), feed.id()), (row, number) ->
                new Object[] {row.getLong(1), row.getObject(2, OffsetDateTime.class)});
        tables.jdbc()
                .batchUpdate(
                        "update %s set statement = %s where arrival = ? and observed_at = ? and %s"
                                .formatted(tables.journal(), ROW_AS_ROW_AT_LOAD_TIME, IS_ROW),
                        loads);
    }

    private Optional<String> watermarkColumn(Feed feed) {
        SqlFragment query = SqlFragment.format("""
                select definition #>> '{watermark,column}' from hindsight.source
                where dimension_id = %s and feed_id = %s and definition #>> '{watermark,column}' is not null
                """, tables.dimensionId(), feed.id());
        return tables.list(query, (row, number) -> row.getString(1)).stream().findFirst();
    }

    /**
     * Makes current rows of the rows that the feed's watermark read, unless a member's rows had ends or sequences. Gives the
     * arrivals of the watermark's runs.
     */
    private List<Long> markCurrentRows(Feed feed) {
        SqlFragment widenRuns = SqlFragment.format("""
                update hindsight.load
                set earliest_time = least(earliest_time, greatest(effective_at, received_at)),
                    latest_time = greatest(latest_time, effective_at, received_at)
                where batch_members > 0 and id in (
                    select load_id from hindsight.watermark
                    where dimension_id = %1$s and feed_id = %2$s and scale = (
                        select scale from hindsight.watermark where dimension_id = %1$s and feed_id = %2$s
                        order by revision desc limit 1))
                returning greatest(effective_at, received_at), revision
                """, tables.dimensionId(), feed.id());
        List<Position> runs = tables.list(
                widenRuns,
                (row, number) ->
                        new Position(row.getObject(1, OffsetDateTime.class).toInstant(), row.getLong(2)));
        // A current row is a plain one with the run's time before its own.
        String mark = """
                update %1$s set statement = overlay(%2$s placing ? from 2 for 0), observed_at = ?
                where arrival = ? and member_key in (
                    select member_key from %1$s where arrival = ? group by member_key having bool_and(%3$s))
                """.formatted(tables.journal(), ROW_AS_CURRENT_ROW, IS_ROW);
        for (Position run : runs) {
            byte[] time = new ByteWriter().varint(Micros.of(run.time())).drain();
            tables.update(SqlFragment.of(mark, time, Sql.parameter(run.time()), run.arrival(), run.arrival()));
        }
        return runs.stream().map(Position::arrival).toList();
    }
}
