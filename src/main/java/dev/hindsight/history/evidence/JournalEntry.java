package dev.hindsight.history.evidence;

/**
 * One statement about a member, and where it came from.
 *
 * @param feedId the feed of its load, or {@link #NO_FEED}
 * @param arrival the revision that its load made
 * @param row its place among the member's statements in that load
 */
public record JournalEntry(int feedId, long arrival, long row, Statement statement) {

    /** The feed of an entry that a lookup inferred, which belongs to no load. */
    public static final int NO_FEED = 0;

    public JournalEntry saying(Statement other) {
        return new JournalEntry(feedId, arrival, row, other);
    }
}
