package dev.hindsight.load.stage;

import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import java.util.Optional;

/** A batch whose rows have been read, turned into statements and sorted by member. */
public final class StagedBatch implements Closing.Resource {

    /**
     * What holds for the batch as a whole.
     *
     * @param suppressed rows that were skipped: erased members', and an import's unknown member
     * @param hasEnds whether any row has a field for an end, even an empty one
     * @param hasUnreadableKey whether a rejected row could be anybody's
     */
    public record Summary(
            long rows, long suppressed, boolean hasEnds, boolean hasUnreadableKey, Optional<String> sourceTable) {}

    final ExternalSorter sorted;
    private final RowRejections rejections;
    private final ImportedKeyIndex importedKeys;
    private final ColumnCoverage coverage;
    private final RepeatedLines repeatedLines;
    private Optional<LineContext> lineContext = Optional.empty();
    private Summary summary = new Summary(0, 0, false, false, Optional.empty());

    StagedBatch(RowRejections rejections, ColumnCoverage coverage, RepeatedLines repeatedLines, Tuning tuning) {
        this.repeatedLines = repeatedLines;
        this.rejections = rejections;
        this.coverage = coverage;
        sorted = new ExternalSorter(tuning);
        importedKeys = new ImportedKeyIndex(tuning);
    }

    void finish(Summary all, Optional<LineContext> context) {
        summary = all;
        lineContext = context;
    }

    /** The rows that it has, but that were not parsed. */
    public RepeatedLines repeatedLines() {
        return repeatedLines;
    }

    /** Of a full load whose rows are lines. */
    public Optional<LineContext> lineContext() {
        return lineContext;
    }

    public Summary summary() {
        return summary;
    }

    public RowRejections rejections() {
        return rejections;
    }

    public ImportedKeyIndex importedKeys() {
        return importedKeys;
    }

    public ColumnCoverage coverage() {
        return coverage;
    }

    /** The members that it has a row for, some more than once. */
    public MemberCursor members() {
        return MemberCursor.merge(sorted.sorted(), repeatedLines.ofRepeated()).members();
    }

    @Override
    public void close() {
        sorted.close();
        repeatedLines.close();
        rejections.close();
        importedKeys.close();
    }
}
