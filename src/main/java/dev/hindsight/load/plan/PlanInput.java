package dev.hindsight.load.plan;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.FullLoadChain;
import dev.hindsight.history.Ledger;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.model.Definition;
import java.time.Instant;

/**
 * What a load is planned from.
 *
 * @param before the ledger without it
 */
public record PlanInput(
        Turn turn,
        LoadSettings settings,
        LoadOptions.Duplicates duplicates,
        StagedBatch batch,
        LoadRecord load,
        Ledger before) {

    Definition definition() {
        return turn.definition();
    }

    FullLoadChain chain() {
        return before.chainOf(load.feedId());
    }

    Instant loadTime() {
        return load.position().time();
    }
}
