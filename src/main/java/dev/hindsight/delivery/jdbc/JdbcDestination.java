package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.RelationRows;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A target's table in another database, locked for one run. Its public methods are all that following a dimension asks
 * of a destination. Readers see nothing until {@link #commit}, and closing takes back whatever was not committed.
 */
public final class JdbcDestination implements AutoCloseable {

    private final TargetSession session;
    private final TargetTable table;

    JdbcDestination(TargetSession session, TargetTable table) {
        this.session = session;
        this.table = table;
    }

    /** What the table holds. Empty if it is yet to be filled, or has been dropped, emptied or restored by itself. */
    public Optional<Bookmark> bookmark() {
        return table.bookmark();
    }

    /** Makes the table equal to the relation, whatever it holds now. */
    public Bookmark writeWhole(RelationRows rows) {
        try (var staging = new StagingTable(session, rows.columns())) {
            rows.readAll(staging);
            staging.finish();
            table.writeWhole(staging, rows.kind());
        }
        return rows.bookmark(table.fingerprint());
    }

    /**
     * Writes only what has changed since the bookmark. Gives nothing if the table would have to be altered, which
     * takes a whole write in a transaction of its own.
     */
    public Optional<Bookmark> writeChanges(RelationRows rows, Bookmark from) {
        if (!table.fits(rows.columns(), column -> Digits.NONE)) {
            return Optional.empty();
        }
        List<Consumer<RelationRows.Sink>> passes = rows.changesSince(from);
        for (Consumer<RelationRows.Sink> pass : passes) {
            try (var staging = new StagingTable(session, rows.columns())) {
                pass.accept(staging);
                staging.finish();
                if (!table.fits(rows.columns(), staging::digitsOf)) {
                    return Optional.empty();
                }
                table.writeChanges(staging, rows.kind());
            }
        }
        return Optional.of(passes.isEmpty() ? from : rows.bookmark(table.fingerprint()));
    }

    public void commit(Bookmark bookmark) {
        table.commit(bookmark);
    }

    @Override
    public void close() {
        session.close();
    }
}
