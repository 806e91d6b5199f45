package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.load.options.LoadSettings;
import java.util.Optional;

/**
 * One batch, and what to do with it.
 *
 * @param loadedBy who asks: never an API key itself
 * @param idempotency makes a repeat of this request harmless
 */
public record LoadRequest(
        Dimension dimension,
        LoadSettings settings,
        RowSource rows,
        Load.Channel origin,
        String loadedBy,
        Optional<Idempotency> idempotency) {}
