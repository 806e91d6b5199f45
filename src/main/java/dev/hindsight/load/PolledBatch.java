package dev.hindsight.load;

import dev.hindsight.catalog.loads.RejectedRows;
import java.util.Iterator;

/**
 * What is known of a poll's batch once it is read, and before it is a load.
 *
 * @param rejects the rows that would be set aside
 * @param onlyRepeats whether its other rows are known to say nothing new
 */
public record PolledBatch(Iterator<RejectedRows.OfMember> rejects, boolean onlyRepeats) {}
