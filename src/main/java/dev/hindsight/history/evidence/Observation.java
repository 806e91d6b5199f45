package dev.hindsight.history.evidence;

import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one load says about one member at one time.
 *
 * @param date the time from which it holds, which is the given one unless its sequence moves it back
 * @param given its time as the load gave it, and the load's arrival
 * @param ownTime the time that the row itself gave
 * @param horizon the dimension's when a full load came, up to which its rows' own times are moved
 */
public record Observation(
        Instant date,
        Kind kind,
        @Nullable Sequence sequence,
        Position given,
        long row,
        StateChange change,
        @Nullable Instant ownTime,
        @Nullable Instant horizon) {
    public enum Kind {
        ROW,
        /** A {@link Statement.End}. */
        END,
        /** What a full load says, by a row or by lacking one. */
        LISTED,
        /** A {@link Statement.CurrentRow}. */
        CURRENT,
        /** A {@link Statement.AtHorizon}. */
        AT_HORIZON
    }

    static final Comparator<Observation> ORDER = Observation.<Observation>byTimeWithEndsFirst(
                    Observation::date, observation -> observation.kind() == Kind.END)
            .thenComparing(Observation::sequence, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(Observation::given)
            .thenComparing(Observation::hint, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparingLong(Observation::row);

    /** An end comes before all else of its time, so that a row which starts then lives on. */
    public static <T> Comparator<T> byTimeWithEndsFirst(Function<T, Instant> time, Predicate<T> isEnd) {
        return Comparator.comparing(time).thenComparing(next -> !isEnd.test(next));
    }

    /** The observation that a full load's listing makes. A rejected row makes none, nor does an absence if deletes are held. */
    public static Optional<Observation> ofListing(Statement listing, LoadRecord fullLoad) {
        if (listing instanceof Statement.Listed listed) {
            return Optional.of(ofFullLoad(fullLoad, listed.change(), listed.ownTime()));
        }
        return listing instanceof Statement.Unlisted && !fullLoad.holdsDeletes()
                ? Optional.of(ofFullLoad(fullLoad, StateChange.DELETE, null))
                : Optional.empty();
    }

    private static Observation ofFullLoad(LoadRecord load, StateChange change, @Nullable Instant ownTime) {
        return new Observation(
                load.position().time(), Kind.LISTED, null, load.position(), 0, change, ownTime, load.horizon());
    }

    /** The own time by which its change may be dated. A full load's delete has none. */
    @Nullable
    public Instant hint() {
        if (ownTime == null || !(kind == Kind.CURRENT || (kind == Kind.LISTED && change instanceof Patch))) {
            return null;
        }
        return horizon != null && ownTime.isBefore(horizon) ? horizon : ownTime;
    }

    public Observation dated(Instant other) {
        return new Observation(other, kind, sequence, given, row, change, ownTime, horizon);
    }

    /**
     * The place from which on full loads come after this observation. A full load with the same date follows every end, and precedes every row with
     * a sequence. One that is dated at the last instant before a horizon is part of the state there.
     */
    public Position place() {
        if (kind == Kind.END) {
            return new Position(date, Long.MIN_VALUE);
        }
        return sequence == null && kind != Kind.AT_HORIZON ? given : new Position(date, Long.MAX_VALUE);
    }
}
