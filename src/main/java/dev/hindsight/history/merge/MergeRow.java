package dev.hindsight.history.merge;

import dev.hindsight.model.value.MemberKey;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What one row of a load says of a member's merge.
 *
 * @param into null if the row ends an earlier merge
 */
public record MergeRow(MemberKey member, @Nullable MemberKey into, Instant time, long arrival) {

    /** The first of a circle's merges in this order is ignored. */
    static final Comparator<MergeRow> ORDER = Comparator.comparing(MergeRow::time)
            .thenComparingLong(MergeRow::arrival)
            .thenComparing(MergeRow::member);

    /** A member that is merged into itself is not merged. */
    public MergeRow {
        into = member.equals(into) ? null : into;
    }
}
