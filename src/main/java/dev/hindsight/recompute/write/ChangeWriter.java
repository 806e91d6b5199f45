package dev.hindsight.recompute.write;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.OverwriteWriter;
import dev.hindsight.store.change.VersionWriter;
import dev.hindsight.store.journal.JournalWriter;
import dev.hindsight.store.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes a recomputation's results on another thread, while the next ones are computed. The turn has one connection, so
 * every read during the recomputation goes through this writer, which fits it in between the writes.
 */
public final class ChangeWriter implements ChangeSink, AutoCloseable {

    private final DimensionTables tables;
    private final BackgroundSteps steps;
    private final JournalWriter journal;
    private final VersionWriter versions;
    private final OverwriteWriter overwrites;
    private final SecondConnection.Reads readsBeside;
    private final Optional<JournalBeside> journalBeside;
    private final Consumer<MemberChange> viewer;
    private final int feedId;
    private final long arrival;
    private final boolean isFirst;

    public ChangeWriter(Turn turn, RecomputeJob job, SecondConnection secondConnection, Consumer<MemberChange> viewer) {
        this.viewer = viewer;
        tables = turn.tables();
        feedId = job.feedId();
        arrival = turn.nextRevision();
        steps = turn.expectsFewRows() ? BackgroundSteps.onCallersThread() : new BackgroundSteps();
        isFirst = !turn.dimension().isPopulated();
        journalBeside = secondConnection.journalFor(turn, job);
        journal = new JournalWriter(journalTables(), turn.definition(), journalSteps());
        versions = new VersionWriter(tables, arrival, turn.time(), steps, job.forgetting() != null);
        overwrites = new OverwriteWriter(tables, arrival, steps);
        readsBeside = secondConnection.readsFor(turn, job);
    }

    /** Takes the task's own statements, which go into the journal whatever they turn out to mean. */
    public void addStatements(MemberTask task) {
        for (MemberTask.EncodedStatement statement : task.newStatements()) {
            journal.add(task.member(), feedId, arrival, statement.row(), statement.bytes());
        }
    }

    /** The parts in which to read and compute a chunk, so that the writer has something to do meanwhile. */
    public List<List<MemberTask>> slices(List<MemberTask> chunk) {
        return readsBeside.slices(chunk);
    }

    @Override
    public void add(MemberChange change, List<JournalEdit> edits, MemberVersions stored) {
        edits.forEach(edit -> journal.edit(change.member(), edit));
        versions.add(change);
        overwrites.add(change, stored);
        viewer.accept(change);
    }

    @Override
    public <T> T read(Function<DimensionTables, T> read) {
        if (readsBeside.areOn()) {
            send();
            Optional<T> result = steps.areDone() ? Optional.empty() : readsBeside.tryRead(read);
            if (result.isPresent()) {
                return result.get();
            }
        }
        steps.await();
        T result = read.apply(tables);
        // The caller now computes for a while, and that is the time to write.
        send();
        return result;
    }

    /** A ledger reads loads on first use, and on the turn's connection. This one first waits for the writes. */
    public Ledger sharingConnection(Ledger ledger) {
        return ledger.readingAfter(steps::await);
    }

    /** Writes all that is left, and waits for it. A dimension's first change also gives the tables their indexes. */
    public void finish() {
        send();
        if (isFirst) {
            journalSteps().add(new TableSchema(journalTables())::indexJournal, 0);
            steps.add(new TableSchema(tables)::indexVersions, 0);
        }
        steps.await();
        journalBeside.ifPresent(JournalBeside::commit);
    }

    public long widestRow() {
        return Math.max(journal.widestRow(), Math.max(versions.widestRow(), overwrites.widestRow()));
    }

    @Override
    public void close() {
        steps.close();
        journalBeside.ifPresent(JournalBeside::close);
    }

    private DimensionTables journalTables() {
        return journalBeside.map(JournalBeside::tables).orElse(tables);
    }

    private BackgroundSteps journalSteps() {
        return journalBeside.map(JournalBeside::steps).orElse(steps);
    }

    private void send() {
        journal.send();
        versions.send();
        overwrites.send();
    }
}
