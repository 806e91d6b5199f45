package dev.hindsight.history.evidence;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the journal can hold about a member. */
public sealed interface Statement {

    /** All the values that it holds. */
    default List<Patch> patches() {
        return this instanceof Changing changing && changing.change() instanceof Patch patch
                ? List.of(patch)
                : List.of();
    }

    /** A statement that changes the member's state from some time on. */
    sealed interface Changing extends Statement {
        StateChange change();
    }

    /** A row that holds from its time, and is neither a correction nor a full load's. */
    sealed interface Timed extends Changing {
        Instant time();

        /** The time that the row itself gave, if it gave one. */
        default @Nullable Instant ownTime() {
            return null;
        }

        /** The row's place in a change log, if it has one. That outranks its time. */
        default @Nullable Sequence sequence() {
            return null;
        }

        /** A row like this one, with the same sequence, that says this change at this time. */
        default Timed restated(Instant time, StateChange change) {
            return new Row(time, ownTime() == null ? TimeSource.LOAD : TimeSource.ROW, sequence(), change);
        }
    }

    /** What a full load says of the member. Each later full load of its feed says the same, until another listing. */
    sealed interface Listing extends Statement {}

    /** A row of an incremental load, a reload or an import. */
    record Row(
            Instant time, TimeSource timeSource, @Nullable Sequence sequence, StateChange change) implements Timed {
        @Override
        public @Nullable Instant ownTime() {
            return timeSource == TimeSource.ROW ? time : null;
        }
    }

    /**
     * A table's row as it was at its load's time, such as when a watermark's run read it.
     *
     * @param time the load's time
     * @param ownTime a hint at when the values began to hold, no later than the load
     */
    record CurrentRow(Instant time, Instant ownTime, StateChange change) implements Timed {

        public CurrentRow {
            ownTime = ownTime.isBefore(time) ? ownTime : time;
        }
    }

    /**
     * A row's end that no row of its own load met. It is a delete that comes before all else of its time, so that a row
     * which starts then lives on, whichever of the two was loaded first.
     */
    record End(Instant time) implements Timed {
        @Override
        public StateChange change() {
            return StateChange.DELETE;
        }
    }

    /**
     * The member's state in one feed at a horizon, in place of the statements that led up to it. Whatever is dated before the
     * horizon no longer counts.
     *
     * @param time the last instant before the horizon
     * @param changedAtHorizon whether the feed's timeline had an entry in the horizon's own tick
     */
    record AtHorizon(Instant time, boolean changedAtHorizon, Remainder remainder, StateChange change) implements Timed {

        public Instant horizon() {
            return time.plus(1, ChronoUnit.MICROS);
        }

        /** No later row's own time can date a change in this time's tick, or before it. */
        @Override
        public Instant ownTime() {
            return changedAtHorizon ? horizon() : time;
        }

        @Override
        public List<Patch> patches() {
            return change instanceof Patch state
                    ? List.of(state, remainder.firstValues())
                    : List.of(remainder.firstValues());
        }
    }

    enum TimeSource {
        ROW,
        LOAD
    }

    /** A row of a correction, which holds until its end whatever other loads say. */
    record Correction(Instant time, Tick until, StateChange change) implements Changing {}

    /**
     * The member's row in a full load.
     *
     * @param ownTime a hint at when the values began to hold
     */
    record Listed(@Nullable Instant ownTime, StateChange change) implements Listing, Changing {}

    /** The full load lacks the member. That is a delete, unless the load holds its deletes. */
    record Unlisted() implements Listing {}

    /** The full load had a row for the member that was rejected, so it says nothing of it. */
    record Rejected() implements Listing {}

    /** A fact at this time named the member before any load did. */
    record Inferred(Tick time) implements Statement {}

    /** The surrogate keys of the member's rows in an import, in the rows' order. */
    record ImportedKeys(List<ImportedKey> keys) implements Statement {}
}
