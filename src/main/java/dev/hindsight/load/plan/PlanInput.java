package dev.hindsight.load.plan;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.options.LoadTime;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import java.time.Instant;
import java.util.Optional;

/**
 * What a load is planned from.
 *
 * @param before the ledger without it
 */
public record PlanInput(
        Turn turn, LoadSettings settings, RowSource source, StagedBatch batch, LoadRecord load, Ledger before) {

    public Definition definition() {
        return turn.definition();
    }

    public FullLoadChain chain() {
        return before.chainOf(load.feedId());
    }

    /**
     * Whether its rows hold from its time, and have their own times only as hints. So do the rejects of a full load that
     * are sent for that load's time, as they would have if they had been good.
     */
    boolean hasCurrentRows() {
        return load.mode() == LoadMode.INCREMENTAL
                && (source.showsThePresent()
                        || (source.isOfRejects()
                                && settings.time() instanceof LoadTime.Given
                                && chain().activeAt(loadTime()).isPresent()));
    }

    /** The active full load of the same time whose place this one takes. */
    public Optional<Position> superseded() {
        return load.mode() == LoadMode.FULL
                ? chain().activeAt(loadTime()).filter(other -> other.compareTo(load.position()) < 0)
                : Optional.empty();
    }

    public Instant loadTime() {
        return load.position().time();
    }
}
