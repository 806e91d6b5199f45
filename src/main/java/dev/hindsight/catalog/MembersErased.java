package dev.hindsight.catalog;

import dev.hindsight.platform.sort.MemberCursor;
import java.util.function.Supplier;

/**
 * An application event, published in the transaction that erases members or some of their values. Each supplier starts a pass.
 *
 * @param mergedIntoThem the members whose merges go with them, since those named them
 */
public record MembersErased(long dimensionId, Supplier<MemberCursor> members, Supplier<MemberCursor> mergedIntoThem) {}
