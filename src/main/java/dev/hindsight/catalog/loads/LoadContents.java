package dev.hindsight.catalog.loads;

import dev.hindsight.model.value.Sequence;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a batch held.
 *
 * @param sourceTable that its change events came from
 * @param holdsDeletes whether a rejected row could be anybody's, so that no absence and no unmet end deletes
 */
public record LoadContents(
        Instant effectiveAt,
        Reach reach,
        long rows,
        long suppressed,
        long rejected,
        long members,
        boolean holdsDeletes,
        @Nullable String sourceTable,
        LoadDetails details) {

    /** The range of the times at which its rows hold, and the highest of their sequences. */
    public record Reach(
            Instant earliest,
            Instant latest,
            @Nullable Sequence highestSequence,
            @Nullable Instant earliestHint) {}
}
