/** Surrogate keys for batches of facts, and inferred members for facts that come early. */
@NullMarked
package dev.hindsight.lookup;

import org.jspecify.annotations.NullMarked;
