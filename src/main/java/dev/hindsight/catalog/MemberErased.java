package dev.hindsight.catalog;

import dev.hindsight.model.value.MemberKey;
import java.util.List;

/**
 * An application event, published in the transaction that erases a member or some of its values.
 *
 * @param mergedIntoIt the members whose merges go with it, since they named it
 */
public record MemberErased(long dimensionId, MemberKey member, List<MemberKey> mergedIntoIt) {}
