package dev.hindsight.source;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Idempotency;
import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.Turns;
import dev.hindsight.input.InputRow;
import dev.hindsight.input.RowSource;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.load.LoadRequest;
import dev.hindsight.load.Loader;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import dev.hindsight.platform.Tuning;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.RemoteSession;
import dev.hindsight.remote.RemoteTable;
import dev.hindsight.remote.SelectStatement;
import dev.hindsight.remote.SourceSettings;
import dev.hindsight.remote.SqlDialect;
import dev.hindsight.remote.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** A source's run: it reads in the dimension's turn, loads, and only then sets the sync flags. */
@Service
class Runner {

    /**
     * Who wants a run, and when.
     *
     * @param today in the dimension's zone, or the day on which a missed run was due
     * @param idempotencyKey makes a repeat of the run harmless
     */
    record Request(RunOptions options, LocalDate today, String caller, String idempotencyKey) {}

    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    private final Sources sources;
    private final Connections connections;
    private final SourceSettings settings;
    private final Loader loader;
    private final Turns turns;
    private final NativeRows natives;
    private final UrlValues urlValues;
    private final Tuning tuning;

    Runner(
            Sources sources,
            Connections connections,
            SourceSettings settings,
            Loader loader,
            Turns turns,
            NativeRows natives,
            UrlValues urlValues,
            Tuning tuning) {
        this.urlValues = urlValues;
        this.sources = sources;
        this.connections = connections;
        this.settings = settings;
        this.loader = loader;
        this.turns = turns;
        this.natives = natives;
        this.tuning = tuning;
    }

    /** @throws Problem if the source cannot be read or its rows are refused, which is then listed as a failed load */
    LoadReport run(Dimension dimension, Source source, Request request) {
        var run = new Run(dimension, source, request);
        Optional<LoadReport> committed = Optional.empty();
        try {
            committed = Optional.of(
                    request.options().isDryRun() ? loader.preview(run.asLoad()) : loader.load(run.asLoad()));
            return committed.get();
        } finally {
            run.end(committed);
        }
    }

    /** Returns once the run's load is recorded. */
    @SuppressWarnings("FutureReturnValueIgnored") // The run has been answered, and its end notes its own failures.
    LoadReport start(Dimension dimension, Source source, Request request) {
        var run = new Run(dimension, source, request);
        Loader.Started started = loader.start(run.asLoad());
        started.ended().thenAccept(run::end);
        return started.report();
    }

    private final class Run implements RowSource {

        private final Dimension dimension;
        private final SourceDefinition source;
        private final Request request;
        private final @Nullable LocalDate date;
        private final LoadOptions options;
        private @Nullable Long loadId;
        private @Nullable PendingRows pending;

        Run(Dimension dimension, Source stored, Request request) {
            this.dimension = dimension;
            this.request = request;
            source = stored.definition();
            date = request.options().date(stored, request.today());
            options = request.options().forLoad(source, date);
        }

        LoadRequest asLoad() {
            var idempotency = new Idempotency(
                    request.idempotencyKey(),
                    LoadOptions.given(request.options()).toString());
            return new LoadRequest(
                    dimension,
                    LoadSettings.of(options, dimension.definition(), urlValues),
                    this,
                    List.of(),
                    Load.Origin.SOURCE,
                    request.caller(),
                    Optional.of(idempotency));
        }

        void end(Optional<LoadReport> committed) {
            String flagFailure = null;
            try (PendingRows rows = pending) {
                if (committed.isPresent()
                        && rows != null
                        && !rows.isEmpty()
                        && !request.options().isDryRun()) {
                    flagFailure = setFlags(
                            rows, Objects.requireNonNull(committed.get().revision()));
                }
            } finally {
                if (loadId != null) {
                    sources.noteRun(dimension.id(), loadId, flagFailure);
                }
            }
        }

        @Override
        public void read(RowSpec shape, Consumer<InputRow> load) {
            if (!request.options().isDryRun()) {
                // A load that fails gives its key up, and nothing else tells its id.
                loadId = sources.findLoadHolding(dimension.id(), request.idempotencyKey());
            }
            inSession(session -> {
                session.dialect().beginReading(session.connection(), shape.zone(), settings.stallTimeout());
                var rows = new ResultRows(session, select(session, shape));
                if (pending == null) {
                    rows.stream(rows.fields(), shape, natives, load, row -> {});
                } else {
                    rows.stream(pending.fields(), shape, natives, load, pending::remember);
                }
            });
        }

        private PreparedStatement select(RemoteSession session, RowSpec shape) throws SQLException {
            SqlDialect dialect = session.dialect();
            if (source.query() != null) {
                SelectStatement query = SelectStatement.parse(source.query(), dialect.syntax());
                PreparedStatement select = session.prepare(query.sql());
                for (int position = 1; position <= query.dates(); position++) {
                    select.setObject(position, date);
                }
                return select;
            }
            RemoteTable table = RemoteTable.describe(session, TableName.parse(Objects.requireNonNull(source.table())));
            boolean choosesByOrder =
                    options.duplicates() != null && options.duplicates() != LoadOptions.Duplicates.REFUSE;
            String order = choosesByOrder ? table.inKeyOrder(dialect) : "";
            if (source.syncFlag() == null) {
                return session.prepare("select * from " + table.sql() + order);
            }
            pending = new PendingRows(source.syncFlag(), table, dialect, shape, tuning);
            return pending.select(session, order);
        }

        /**
         * Takes a turn, and leaves the flags to a later run if one has loaded meanwhile. That run may have loaded another
         * state of a row that has since changed back, and which must stay pending.
         *
         * @return why rows stay pending, to be read again by the next run; null if all went well
         */
        private @Nullable String setFlags(PendingRows rows, long revision) {
            try {
                turns.take(dimension, turn -> {
                    if (turn.dimension().revision() == revision || !sources.hasRunAfter(dimension.id(), revision)) {
                        inSession(session -> rows.markDone(session, settings.stallTimeout()));
                    }
                    return turn;
                });
                return null;
            } catch (Problem problem) {
                LOG.warn(
                        "load={} dimension={} code={}: its sync flags were not all set. GET the source to see why.",
                        loadId,
                        dimension.name(),
                        problem.code().code());
                return "The rows were loaded, but not all flags were set, so the next run reads them again. "
                        + problem.detail();
            }
        }

        private void inSession(RemoteSession.Work work) {
            RemoteSession.run(
                    source.connection(),
                    connections.require(source.connection(), ErrorCode.UNAVAILABLE),
                    settings,
                    work);
        }
    }
}
