package dev.hindsight.source;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.catalog.loads.RejectedRow;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.input.rows.RawRows;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.PolledBatch;
import dev.hindsight.load.options.LoadDefaults;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.remote.read.RemoteSessions;
import dev.hindsight.source.declared.SourceLoads;
import dev.hindsight.source.read.AllRows;
import dev.hindsight.source.read.LoadIntake;
import dev.hindsight.source.read.OpenSource;
import dev.hindsight.source.read.RowSelection;
import dev.hindsight.source.read.Run;
import java.sql.SQLException;
import java.time.Clock;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Gives a run's load its rows. The load asks for them in its turn, so all that is done here is in its transaction. */
@Component
record SourceReader(
        Dimensions dimensions,
        Loads loads,
        SourceLoads sourceLoads,
        RejectedRows rejectedRows,
        BackdateGuard backdateGuard,
        RemoteSessions sessions,
        NativeRows natives,
        Clock clock) {

    private interface ReadWork {
        void doOn(OpenSource source) throws SQLException;
    }

    RowSource rowsOf(Run run, LoadSettings settings, RowSelection selection) {
        return new RowSource() {
            @Override
            public void read(RowSpec spec, Consumer<InputRow> load) {
                readRun(run, settings, selection, spec, load, selection::read);
            }

            @Override
            public void readRaw(RowSpec spec, Consumer<RawRows> raw, Consumer<InputRow> otherwise) {
                readRun(run, settings, selection, spec, otherwise, source -> selection.readRaw(source, raw));
            }

            @Override
            public boolean showsThePresent() {
                return selection.showsThePresent();
            }
        };
    }

    /** Whether a poll needs a load. A bad row is news only once: while it stays as it is, the last load has it. */
    boolean isNews(Run run, RowSelection selection, PolledBatch batch) {
        Set<Long> rejected = new HashSet<>();
        Set<Long> unreported = new HashSet<>();
        batch.rejects().forEachRemaining(reject -> {
            rejected.add(reject.row().row());
            unreported.add(hashOf(reject.row()));
        });
        if (!unreported.isEmpty()) {
            sourceLoads
                    .findLastApplied(run.dimension().id(), run.feed().id())
                    .ifPresent(loadId -> rejectedRows.forEach(loadId, row -> unreported.remove(hashOf(row))));
        }
        // Only a whole table is read again anyway. Other rows need a load, for their flags or their watermark.
        boolean isRepeat = batch.onlyRepeats() && selection instanceof AllRows;
        if (!unreported.isEmpty() || (!isRepeat && selection.hasNewRows(rejected))) {
            return true;
        }
        selection.withoutLoad(rejected);
        return false;
    }

    /** Leaves out the cell that a watermark adds for the time of a known row, which a first run does not have. */
    private static long hashOf(RejectedRow row) {
        HashStream64 hash = Hashing.murmur3_128().hashStream();
        row.cells().stream()
                .filter(cell -> !Cells.OMITTED_TEXT.equals(cell))
                .forEach(cell -> hash.putString(Objects.toString(cell, "")));
        return hash.getAsLong();
    }

    private void readRun(
            Run run,
            LoadSettings settings,
            RowSelection selection,
            RowSpec spec,
            Consumer<InputRow> load,
            ReadWork work) {
        // The run may have waited behind other loads, or behind a new definition.
        Dimension dimension = dimensions.findById(run.dimension().id()).orElseThrow();
        Feed feed = settings.under(dimension.definition()).feed();
        Definition definition = settings.definitionOfRows(dimension.definition(), dimension.lastColumnId());
        backdateGuard.check(run, dimension);
        var intake = new LoadIntake(
                spec,
                definition.inputOf(feed),
                LoadDefaults.of(definition, feed).read(),
                natives,
                load);
        sessions.run(
                run.source().definition().connection(),
                session -> work.doOn(new OpenSource(run, dimension, settings, session, intake, clock)));
        if (!run.isDryRun()) {
            tellBeforeCommit(run, selection);
        }
    }

    private void tellBeforeCommit(Run run, RowSelection selection) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                loads.findHolderOf(run.dimension().id(), run.idempotencyKey()).ifPresent(load -> {
                    Set<Long> rejected = new HashSet<>();
                    if (load.rejected() > 0) {
                        rejectedRows.forEach(load.id(), row -> rejected.add(row.row()));
                    }
                    selection.beforeCommit(load, rejected);
                });
            }
        });
    }
}
