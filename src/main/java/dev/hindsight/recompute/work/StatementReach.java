package dev.hindsight.recompute.work;

import dev.hindsight.catalog.loads.LoadContents;
import dev.hindsight.model.value.Sequence;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The range of the times and sequences of a batch's statements, which tells whether they follow all stored ones. */
public final class StatementReach {

    /** Bounds for a range that is open at one end. Unlike {@link Instant#MIN} and {@link Instant#MAX}, PostgreSQL can hold them. */
    public static final Instant BEFORE_ALL_ROWS = Instant.parse("-0001-01-01T00:00:00Z");

    public static final Instant AFTER_ALL_ROWS = Instant.parse("+10001-01-01T00:00:00Z");

    private Instant earliest = Instant.MAX;
    private Instant latest = Instant.MIN;
    private @Nullable Sequence lowestSequence;
    private @Nullable Sequence highestSequence;
    private boolean anyWithoutSequence;
    private @Nullable Instant earliestHint;

    public void add(Instant time, @Nullable Sequence sequence) {
        earliest = time.isBefore(earliest) ? time : earliest;
        latest = time.isAfter(latest) ? time : latest;
        if (sequence == null) {
            anyWithoutSequence = true;
        } else {
            // The row of a snapshot that starts a stream may belong before any change that is stored.
            Sequence lowest = sequence.isOfFirstSnapshot() ? Sequence.LOWEST : sequence;
            lowestSequence = lowestSequence == null || lowest.compareTo(lowestSequence) < 0 ? lowest : lowestSequence;
            highestSequence =
                    highestSequence == null || sequence.compareTo(highestSequence) > 0 ? sequence : highestSequence;
        }
    }

    /** Notes the own time of a row that may date its change before its load. */
    public void addHint(@Nullable Instant hint) {
        if (hint != null && (earliestHint == null || hint.isBefore(earliestHint))) {
            earliestHint = hint;
        }
    }

    public Optional<Instant> earliestHint() {
        return Optional.ofNullable(earliestHint);
    }

    /** A batch with no statements reaches only its load's time. */
    public LoadContents.Reach orAt(Instant loadTime) {
        return latest.isBefore(earliest)
                ? new LoadContents.Reach(loadTime, loadTime, null, earliestHint)
                : new LoadContents.Reach(earliest, latest, highestSequence, earliestHint);
    }

    public Optional<Sequence> lowestSequence() {
        return Optional.ofNullable(lowestSequence);
    }

    public boolean anyWithoutSequence() {
        return anyWithoutSequence;
    }
}
