package dev.hindsight.history.evidence;

/**
 * One statement about a member, and where it came from.
 *
 * @param feedId of its load, or {@link #NO_FEED}
 * @param arrival the revision that its load made
 * @param row its place among the member's statements in that load
 */
public record JournalEntry(int feedId, long arrival, long row, Statement statement) {

    /** For what a lookup inferred, which no load said. */
    public static final int NO_FEED = 0;
}
