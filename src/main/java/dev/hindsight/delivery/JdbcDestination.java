package dev.hindsight.delivery;

import dev.hindsight.delivery.destination.Destination;
import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.delivery.facts.FactMender;
import dev.hindsight.delivery.facts.FactReport;
import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.facts.FactTables;
import dev.hindsight.delivery.jdbc.StagingTable;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.delivery.jdbc.TargetTable;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.platform.Closing;
import dev.hindsight.remote.RemoteDatabase;
import dev.hindsight.remote.TableName;
import dev.hindsight.remote.TargetTimeouts;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A target's table in another database, and its facts. One transaction there writes both. */
final class JdbcDestination implements Destination {

    private final TargetSession session;
    private final TargetTable table;
    private final FactTables factTables;
    private final FactRules rules;
    private FactReport factReport = FactReport.NONE;

    private JdbcDestination(TargetSession session, TargetTable table, FactTables factTables, FactRules rules) {
        this.session = session;
        this.table = table;
        this.factTables = factTables;
        this.rules = rules;
    }

    /** Waits for any other run on the table or its facts, of whichever instance. */
    static JdbcDestination open(
            RemoteDatabase database,
            TargetDefinition target,
            String identity,
            FactRules rules,
            TargetTimeouts timeouts) {
        var session = new TargetSession(database, timeouts);
        return Closing.onFailure(session::close, () -> {
            session.begin();
            var facts = new FactTables(session, target.listings());
            TargetTable table = TargetTable.lock(
                    session,
                    session.qualify(TableName.parse(target.table())),
                    identity,
                    facts.roots(),
                    rules.dryRun(),
                    timeouts.stallTimeout());
            return new JdbcDestination(session, table, facts, rules);
        });
    }

    @Override
    public Optional<Bookmark> bookmark() {
        return table.bookmark();
    }

    @Override
    public Optional<Bookmark> lastRecord() {
        return table.lastRecord();
    }

    @Override
    public Bookmark writeWhole(RelationRows rows, List<FactListing> listings) {
        Optional<FactMender> facts = mender(rows, Extent.WHOLE, listings);
        try (var staging = new StagingTable(session, rows.columns())) {
            rows.readAll(staging);
            staging.finish();
            if (rules.dryRun()) {
                facts.ifPresent(mender -> mender.countAgainst(staging));
                return noting(facts, rows.bookmark(""));
            }
            facts.ifPresentOrElse(
                    mender -> mender.reshapeTable(staging), () -> table.reshape(staging, /* usesOtherTables= */ false));
            table.writeWhole(staging, rows.kind());
        }
        facts.ifPresent(FactMender::mend);
        return noting(facts, rows.bookmark(table.fingerprint()));
    }

    /** Writes only what has changed, unless the table would have to be altered. */
    @Override
    public Optional<Bookmark> writeChanges(RelationRows rows, List<FactListing> listings, Bookmark from) {
        Optional<FactMender> facts = mender(rows, Extent.CHANGES, listings);
        if (!from.columnNames().equals(rows.columnNames())
                || !table.fits(rows.columns())
                || facts.filter(FactMender::hasNewListing).isPresent()) {
            return Optional.empty();
        }
        List<Consumer<RelationRows.Table>> passes = rows.changesSince(from);
        for (Consumer<RelationRows.Table> pass : passes) {
            try (var staging = new StagingTable(session, rows.columns())) {
                pass.accept(staging);
                staging.finish();
                if (!table.fits(staging)) {
                    return Optional.empty();
                }
                facts.ifPresent(mender -> mender.noteChanges(staging));
                table.writeChanges(staging, rows.kind());
            }
        }
        facts.ifPresent(mender -> mender.noteGroupsSince(from.revision()));
        facts.ifPresent(FactMender::mend);
        return Optional.of(noting(facts, passes.isEmpty() ? from : rows.bookmark(table.fingerprint())));
    }

    @Override
    public FactReport factReport() {
        return factReport;
    }

    @Override
    public void commit(Bookmark bookmark) {
        table.commit(bookmark);
    }

    @Override
    public void close() {
        session.close();
    }

    private Optional<FactMender> mender(RelationRows rows, Extent extent, List<FactListing> listings) {
        return listings.isEmpty()
                ? Optional.empty()
                : Optional.of(new FactMender(session, table, rows, extent, listings, factTables, rules));
    }

    private Bookmark noting(Optional<FactMender> facts, Bookmark bookmark) {
        factReport = facts.map(FactMender::report).orElse(FactReport.NONE);
        return bookmark.with(facts.map(FactMender::record).orElse(null));
    }
}
