package dev.hindsight.history;

/**
 * One statement about a member, and where it came from.
 *
 * @param arrival the revision that its load made
 * @param row its row in that load's batch
 */
public record JournalEntry(long arrival, long row, Statement statement) {}
