package dev.hindsight.load.stage;

import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.platform.sort.MemberCursor;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A batch whose rows have been read, turned into statements and sorted by member.
 *
 * @param rows starts a pass over the encoded {@link StagedRow}s, by member and then in the batch's order
 * @param conventions what the batch has decided about decimal marks and the order of dates, by field
 */
public record StagedBatch(
        Supplier<MemberCursor> rows,
        Unchanged unchanged,
        Summary summary,
        RowRejections rejections,
        ColumnCoverage coverage,
        Map<String, ConventionMemory.Decision> conventions) {

    /**
     * What holds for the batch as a whole.
     *
     * @param suppressed how many rows said nothing: erased members', an import's unknown members, and those with a skipped value
     * @param hasEnds whether any row has a field for an end, even an empty one
     * @param hasUnreadableKey whether a rejected row could be anybody's
     * @param blankKeys the rejected rows that name no member
     */
    public record Summary(
            long rows, long suppressed, boolean hasEnds, boolean hasUnreadableKey, RejectedStarts blankKeys) {}

    /** Members of the batch that are known to change nothing, and so have no staged row. */
    public record Unchanged(long count, Supplier<MemberCursor> members) {
        public static final Unchanged NONE = new Unchanged(0, MemberCursor::empty);
    }

    /** The members that it has a row for, some more than once. */
    public MemberCursor members() {
        return MemberCursor.merge(rows.get(), unchanged.members().get()).members();
    }
}
