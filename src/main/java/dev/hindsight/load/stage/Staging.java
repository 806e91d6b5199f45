package dev.hindsight.load.stage;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.input.SeenRows;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.Tuning;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Stages a batch. It tries to leave a full load's unchanged rows unparsed, and reads the batch whole if that fails. */
@Component
public class Staging {
    private final Loads loads;
    private final MemoryBudget budget;
    private final Limits limits;
    private final Tuning tuning;
    private final MeterRegistry meters;

    Staging(Loads loads, MemoryBudget budget, Limits limits, Tuning tuning, MeterRegistry meters) {
        this.loads = loads;
        this.meters = meters;
        this.budget = budget;
        this.limits = limits;
        this.tuning = tuning;
    }

    /** The caller closes the result. */
    public StagedBatch stage(
            Turn turn,
            LoadSettings settings,
            RowSource source,
            Optional<PreviousLoad> previous,
            LoadProgress progress) {
        var repeated = new RepeatedRows(
                previous,
                layout -> RowContext.rulesOf(turn.definition(), settings, limits, layout),
                limits.memberSize().toBytes() / 2,
                budget,
                tuning);
        try {
            StagedBatch batch =
                    new BatchStager(turn, settings, source, repeated, loads, limits, tuning).stage(progress);
            if (repeated.skipped() > 0) {
                meters.counter(
                                "hindsight.load.unparsed.rows",
                                "dimension",
                                turn.dimension().name())
                        .increment((double) repeated.skipped());
            }
            return batch;
        } catch (SeenRows.WholeBatchNeeded doubt) {
            return stage(turn, settings, source, Optional.empty(), progress);
        }
    }
}
