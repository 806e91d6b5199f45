package dev.hindsight.catalog.loads;

import dev.hindsight.model.value.Sequence;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest time and the highest sequence of a feed's applied loads, or null if there is none. A load beyond both, as
 * most are, need not search those loads.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FeedEnd(@Nullable Instant latestTime, byte @Nullable [] highestSequence) {

    public boolean reaches(Instant time) {
        return latestTime != null && !latestTime.isBefore(time);
    }

    public boolean isAfter(Instant time) {
        return latestTime != null && latestTime.isAfter(time);
    }

    public boolean reaches(Sequence sequence) {
        return highestSequence != null && new Sequence(highestSequence).compareTo(sequence) >= 0;
    }
}
