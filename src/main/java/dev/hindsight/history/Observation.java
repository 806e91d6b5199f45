package dev.hindsight.history;

import dev.hindsight.model.Sequence;
import dev.hindsight.model.StateChange;
import dev.hindsight.model.Tick;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one load says about one member at one time.
 *
 * @param date from which it holds: the time given, unless its sequence moves it back
 * @param given its time as the load gave it, and the load's arrival
 * @param ownTime the hint that a full row may carry
 */
public record Observation(
        Instant date,
        @Nullable Sequence sequence,
        Position given,
        long row,
        StateChange change,
        @Nullable Tick ownTime) {

    static final Comparator<Observation> ORDER = Comparator.comparing(Observation::date)
            .thenComparing(Observation::sequence, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(Observation::given)
            .thenComparingLong(Observation::row);

    /** What a full load's listing says, if anything. */
    public static Optional<Observation> ofListing(Statement listing, Position fullLoad, FullLoadChain chain) {
        if (listing instanceof Statement.Listed listed) {
            return Optional.of(new Observation(fullLoad.time(), null, fullLoad, 0, listed.change(), listed.ownTime()));
        }
        return listing instanceof Statement.Unlisted && !chain.holdsDeletes(fullLoad)
                ? Optional.of(new Observation(fullLoad.time(), null, fullLoad, 0, StateChange.DELETE, null))
                : Optional.empty();
    }

    /** The full loads from this place on come after it. One with the same date precedes every row with a sequence. */
    Position place() {
        return sequence == null ? given : new Position(date, Long.MAX_VALUE);
    }
}
