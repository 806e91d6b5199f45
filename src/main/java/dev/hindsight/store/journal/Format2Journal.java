package dev.hindsight.store.journal;

import dev.hindsight.model.Feed;
import dev.hindsight.model.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;

/** A journal as stored format 2 wrote it, which did not tell a row's own time from its load's. */
public final class Format2Journal {

    private final DimensionTables tables;

    public Format2Journal(DimensionTables tables) {
        this.tables = tables;
    }

    /** The members that have both a full row with its own time and some other row, which may now outrank it. */
    public void forThoseWithExtractsAndRows(Consumer<MemberKey> members) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select member_key from %s group by member_key having bool_or(%s) and count(observed_at) > 0",
                        tables.journal(), StatementCodec.isListedWithTimeSql()),
                row -> members.accept(new MemberKey(row.getBytes(1))));
    }

    /** In a feed with no {@code effectiveColumn}, a row at its load's very time is taken to have had none of its own. */
    public void markRowsAtLoadTime(Feed feed) {
        List<Object[]> loads = tables.list(SqlFragment.format("""
                        select revision, effective_at from hindsight.load
                        where dimension_id = %s and feed_id = %s and journaled and mode not in ('FULL', 'CORRECTION')
                          and effective_at between earliest_time and latest_time
                        """, tables.dimensionId(), feed.id()), (row, number) ->
                new Object[] {row.getLong(1), row.getObject(2, OffsetDateTime.class)});
        tables.jdbc()
                .batchUpdate(
                        "update %s set statement = %s where arrival = ? and observed_at = ?"
                                .formatted(tables.journal(), StatementCodec.atLoadTimeSql()),
                        loads);
    }
}
