package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.loads.KeyCounts;

/**
 * What a recomputation did, or would do.
 *
 * @param importedKeys what became of the keys that its load imports
 */
public record RecomputeResult(Effect effect, KeyCounts importedKeys) {}
