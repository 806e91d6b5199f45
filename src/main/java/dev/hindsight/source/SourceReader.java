package dev.hindsight.source;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.RejectedRows;
import dev.hindsight.input.InputRow;
import dev.hindsight.input.RowSource;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.SeenRows;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.load.options.LoadDefaults;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Feed;
import dev.hindsight.remote.RemoteSessions;
import java.time.Clock;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Gives a run's load its rows. The load asks for them in its turn, so all that is done here is in its transaction. */
@Component
class SourceReader {

    private final Dimensions dimensions;
    private final Loads loads;
    private final RejectedRows rejectedRows;
    private final BackdateGuard backdateGuard;
    private final RemoteSessions sessions;
    private final NativeRows natives;
    private final Clock clock;

    SourceReader(
            Dimensions dimensions,
            Loads loads,
            RejectedRows rejectedRows,
            BackdateGuard backdateGuard,
            RemoteSessions sessions,
            NativeRows natives,
            Clock clock) {
        this.dimensions = dimensions;
        this.loads = loads;
        this.rejectedRows = rejectedRows;
        this.backdateGuard = backdateGuard;
        this.sessions = sessions;
        this.natives = natives;
        this.clock = clock;
    }

    RowSource rowsOf(Run run, LoadSettings settings, RunRows selection) {
        return new RowSource() {
            @Override
            public void read(RowSpec spec, Consumer<InputRow> load) {
                readRun(run, settings, selection, spec, Optional.empty(), load);
            }

            @Override
            public void readUnseen(RowSpec spec, SeenRows seen, Consumer<InputRow> load) {
                readRun(run, settings, selection, spec, Optional.of(seen), load);
            }
        };
    }

    private void readRun(
            Run run,
            LoadSettings settings,
            RunRows selection,
            RowSpec spec,
            Optional<SeenRows> seen,
            Consumer<InputRow> load) {
        // The run may have waited behind other loads, or behind a new definition.
        Dimension dimension = dimensions.findById(run.dimension().id()).orElseThrow();
        Definition definition = dimension.definition();
        Feed feed = settings.under(definition).feed();
        backdateGuard.check(run, dimension);
        var intake = new LoadIntake(
                spec,
                definition.inputOf(feed),
                LoadDefaults.of(definition, feed).read(),
                natives,
                seen,
                load);
        sessions.run(
                run.source().definition().connection(),
                session -> selection.read(new Reading(run, dimension, settings, session, intake, clock.instant())));
        if (!run.isDryRun()) {
            tellBeforeCommit(run, selection);
        }
    }

    private void tellBeforeCommit(Run run, RunRows selection) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                Load load = loads.findHolderOf(run.dimension().id(), run.idempotencyKey())
                        .orElseThrow();
                Set<Long> rejected = new HashSet<>();
                if (load.rejected() > 0) {
                    rejectedRows.forEach(load.id(), row -> rejected.add(row.row()));
                }
                selection.beforeCommit(load, rejected);
            }
        });
    }
}
