package dev.hindsight.catalog;

import dev.hindsight.model.value.MemberKey;

/** An application event, published in the transaction that erases a member or some of its values. */
public record MemberErased(long dimensionId, MemberKey member) {}
