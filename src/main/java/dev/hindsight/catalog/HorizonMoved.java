package dev.hindsight.catalog;

import dev.hindsight.platform.sort.MemberCursor;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * An application event, published in the transaction that moves a dimension's horizon.
 *
 * @param gone starts a pass over the members of which nothing is left
 */
public record HorizonMoved(long dimensionId, Instant horizon, Supplier<MemberCursor> gone) {}
