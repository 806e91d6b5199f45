package dev.hindsight.load.skip;

import dev.hindsight.load.full.Baseline;
import dev.hindsight.load.full.Extract;
import dev.hindsight.load.row.RowKeys;
import dev.hindsight.load.row.RowStatements;
import dev.hindsight.load.stage.BatchStager;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.platform.Tuning;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.BitSet;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * The door of the shortcut. Most rows of a daily extract are as they were the night before. A {@link Memo} knows each by its
 * raw hash, so that it need not be parsed, sorted or compared. The memo also spares the replay of the journal.
 */
@Component
public class Skipping {

    private final Shortcuts shortcuts;
    private final Staging staging;
    private final MeterRegistry meters;
    private final Limits limits;
    private final Tuning tuning;

    Skipping(Shortcuts shortcuts, Staging staging, MeterRegistry meters, Limits limits, Tuning tuning) {
        this.shortcuts = shortcuts;
        this.staging = staging;
        this.meters = meters;
        this.limits = limits;
        this.tuning = tuning;
    }

    /** Stages a full load's batch, less the members whose rows change nothing. Empty if the shortcut is switched off. */
    public Optional<Extract> stage(LoadInTurn load, RowStatements rows, Baseline baseline) {
        if (!shortcuts.skipping()) {
            return Optional.empty();
        }
        var memo = new Memo(load, baseline);
        var hashes = new RowHashes(load, new RowKeys(load.definition(), rows.fields(), limits));
        BatchStager stager = staging.start(load, rows);
        var sieve = new Sieve(load, baseline, memo, stager, hashes, limits, tuning);
        load.source().readRaw(stager.spec(), sieve::sift, stager::add);

        BitSet skipped = sieve.skipped();
        var unchanged = new StagedBatch.Unchanged(skipped.cardinality(), () -> memo.entries(skipped));
        StagedBatch batch = stager.finish(unchanged);
        if (!skipped.isEmpty()) {
            meters.counter(
                            "hindsight.load.unparsed.rows",
                            "dimension",
                            load.turn().dimension().name())
                    .increment(skipped.cardinality());
        }
        var update = new MemoUpdate(load, memo, skipped, hashes, batch, sieve.context());
        return Optional.of(new Extract(batch, memo.entriesBut(skipped).map(MemoEntry::withoutRawHash), update::write));
    }
}
