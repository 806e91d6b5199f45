package dev.hindsight.catalog;

/** An application event, published in the transaction that makes a revision. */
public record RevisionMade(long dimensionId, long revision) {}
