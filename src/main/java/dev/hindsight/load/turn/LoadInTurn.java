package dev.hindsight.load.turn;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.options.LoadTime;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.work.WorkList;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** A load that has its dimension's turn. It owns the temporary files of the load's stages, until it is closed. */
public final class LoadInTurn implements Closing.Resource {

    private final Turn turn;
    private final LoadSettings settings;
    private final Definition definition;
    private final RowSource source;
    private final LoadProgress progress;
    private final Supplier<Ledger> before;
    private final Tuning tuning;
    private final LoadRecord record;
    private final boolean resendsFullRows;
    private final Deque<Closing.Resource> owned = new ArrayDeque<>();

    public LoadInTurn(
            Turn turn, LoadSettings settings, RowSource source, LoadProgress progress, Ledgers ledgers, Tuning tuning) {
        this.turn = turn;
        this.settings = settings.under(turn.definition());
        definition =
                settings.definitionOfRows(turn.definition(), turn.dimension().lastColumnId());
        this.source = source;
        this.progress = progress;
        this.tuning = tuning;
        before = SingletonSupplier.of(() -> ledgers.of(turn.dimension()));
        var position =
                new Position(settings.timeAt(turn.time(), turn.definition().timeScale()), turn.nextRevision());
        record = LoadRecord.of(settings.feed().id(), settings.mode(), position)
                .under(turn.dimension().horizon().orElse(null));
        resendsFullRows = settings.mode() == LoadMode.INCREMENTAL
                && source.isOfRejects()
                && settings.time() instanceof LoadTime.Given
                && chain().activeAt(time()).isPresent();
    }

    public Turn turn() {
        return turn;
    }

    /** The definition by which the batch is read. */
    public Definition definition() {
        return definition;
    }

    public LoadSettings settings() {
        return settings;
    }

    public Feed feed() {
        return settings.feed();
    }

    public RowSource source() {
        return source;
    }

    public LoadProgress progress() {
        return progress;
    }

    /** The load as the ledger will have it, as far as that is known before its batch is read. */
    public LoadRecord record() {
        return record;
    }

    public Position position() {
        return record.position();
    }

    public Instant time() {
        return position().time();
    }

    /** The time before which the load can say nothing, which is {@link Instant#MIN} if there is none. A merge holds no values. */
    public Instant horizon() {
        return settings.mode() == LoadMode.MERGE
                ? Instant.MIN
                : turn.dimension().horizon().orElse(Instant.MIN);
    }

    /**
     * Whether the rows hold from the load's time, and have their own times only as hints. So do the rejects of a full load
     * that are sent for that load's time, as they would have if they had been good.
     */
    public boolean hasCurrentRows() {
        return source.showsThePresent() || resendsFullRows;
    }

    /** The ledger without this load. */
    public Ledger before() {
        return before.get();
    }

    /** The earlier full loads of its feed. */
    public FullLoadChain chain() {
        return before().chainOf(feed().id());
    }

    public ExternalSorter newSorter() {
        var sorter = new ExternalSorter(tuning);
        own(sorter::close);
        return sorter;
    }

    public WorkList newWorkList() {
        var work = new WorkList(definition(), tuning);
        own(work::close);
        return work;
    }

    /** What was made last is closed first. */
    public void own(Closing.Resource resource) {
        owned.push(resource);
    }

    @Override
    public void close() {
        owned.forEach(Closing.Resource::close);
    }
}
