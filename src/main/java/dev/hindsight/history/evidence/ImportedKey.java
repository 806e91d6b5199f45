package dev.hindsight.history.evidence;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.SurrogateKey;

/**
 * A surrogate key that facts already hold.
 *
 * @param start the start of the row that had it
 * @param empty whether that row ends where it starts, at the dimension's grain
 */
public record ImportedKey(SurrogateKey key, Tick start, boolean empty) {}
