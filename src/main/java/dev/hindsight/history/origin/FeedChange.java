package dev.hindsight.history.origin;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one load changed in one feed's timeline of a member, at one time.
 *
 * @param arrival the load's arrival, or null for the state at the horizon and where the feed reached its {@code until}
 * @param values the columns that it changed, with their new values
 */
public record FeedChange(
        Feed feed, Tick at, Kind kind, @Nullable Long arrival, Map<Column, @Nullable Object> values) implements Change {

    public enum Kind {
        /** The member begins to live in the feed, or comes back. */
        NEW,
        UPDATED,
        DELETED,
        CORRECTED,
        /** The load is the correction, and the values are those that hold without it. */
        CORRECTION_ENDED,
        FEED_ENDED,
        /** A merge made another member's version stand in for a parent's. */
        MERGED
    }

    boolean leavesFeed() {
        return kind == Kind.DELETED || kind == Kind.FEED_ENDED;
    }
}
