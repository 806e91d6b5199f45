package dev.hindsight.load;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Load;
import dev.hindsight.input.RowSource;
import org.jspecify.annotations.Nullable;

/**
 * One batch, and what to do with it.
 *
 * @param loadedBy who asks: never an API key itself
 * @param idempotency makes a repeat of this request harmless
 */
public record LoadRequest(
        Dimension dimension,
        LoadOptions options,
        RowSource source,
        String loadedBy,
        Load.@Nullable Idempotency idempotency) {}
