package dev.hindsight.recompute.resume;

import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.model.time.Tick;
import java.util.List;

/**
 * A load that comes after everything else of its feed, so that members can be carried on from their last versions.
 *
 * @param exceptLoads the arrivals of the corrections, and of the loads that may come later; their members are folded whole
 * @param lastEarlierTick that any of the feed's other loads reaches
 */
public record Appending(LoadRecord load, List<Long> exceptLoads, Tick lastEarlierTick) {}
