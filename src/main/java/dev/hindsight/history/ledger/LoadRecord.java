package dev.hindsight.history.ledger;

import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Feed;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Ledger} needs to know of a stored load.
 *
 * @param holdsDeletes whether it is a full load that says nothing of the members that it lacks
 * @param horizon the dimension's when the load came
 */
public record LoadRecord(
        int feedId,
        LoadMode mode,
        Position position,
        boolean holdsDeletes,
        boolean reverted,
        @Nullable Instant horizon) {

    /** A merge belongs to no feed, even if a feed's source made it. So no reload sets it aside. */
    public LoadRecord {
        feedId = mode == LoadMode.MERGE ? Feed.NONE.id() : feedId;
    }

    /** A load that has not been reverted, and says all that its mode allows. */
    public static LoadRecord of(int feedId, LoadMode mode, Position position) {
        return new LoadRecord(feedId, mode, position, false, false, null);
    }

    public LoadRecord under(@Nullable Instant itsHorizon) {
        return new LoadRecord(feedId, mode, position, holdsDeletes, reverted, itsHorizon);
    }

    public LoadRecord holdingDeletes() {
        return new LoadRecord(feedId, mode, position, true, reverted, horizon);
    }

    /** Whether the load is in its feed's {@link FullLoadChain}, and the journal holds it as listings. */
    public boolean isFull() {
        return mode == LoadMode.FULL;
    }

    public long arrival() {
        return position.arrival();
    }

    public LoadRecord asReverted() {
        return new LoadRecord(feedId, mode, position, holdsDeletes, true, horizon);
    }
}
