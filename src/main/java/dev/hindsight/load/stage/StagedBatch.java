package dev.hindsight.load.stage;

import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import java.util.Map;
import java.util.Optional;

/** A batch whose rows have been read, turned into statements and sorted by member. */
public final class StagedBatch implements Closing.Resource {

    /**
     * What holds for the batch as a whole.
     *
     * @param suppressed rows that were skipped: erased members', an import's unknown members, and those with a skipped value
     * @param hasStarts whether any row of an import has a field for a start, even an empty one
     * @param hasEnds whether any row has a field for an end, even an empty one
     * @param hasUnreadableKey whether a rejected row could be anybody's
     * @param blankKeys the rejected rows that name no member
     */
    public record Summary(
            long rows,
            long suppressed,
            boolean hasStarts,
            boolean hasEnds,
            boolean hasUnreadableKey,
            RejectedStarts blankKeys,
            Optional<String> sourceTable) {}

    final ExternalSorter sorted;
    private final RowRejections rejections;
    private final ImportedKeyIndex importedKeys;
    private final ColumnCoverage coverage;
    private final RepeatedRows repeatedRows;
    private Optional<RowContext> rowContext = Optional.empty();
    private Map<String, ConventionMemory.Decision> conventions = Map.of();
    private Summary summary = new Summary(0, 0, false, false, false, new RejectedStarts(), Optional.empty());

    StagedBatch(RowRejections rejections, ColumnCoverage coverage, RepeatedRows repeatedRows, Tuning tuning) {
        this.repeatedRows = repeatedRows;
        this.rejections = rejections;
        this.coverage = coverage;
        sorted = new ExternalSorter(tuning);
        importedKeys = new ImportedKeyIndex(tuning);
    }

    void finish(Summary all, Optional<RowContext> context, Map<String, ConventionMemory.Decision> decided) {
        conventions = decided;
        summary = all;
        rowContext = context;
    }

    /** The rows that it has, but that were not parsed. */
    public RepeatedRows repeatedRows() {
        return repeatedRows;
    }

    /** Of a full load whose rows have raw hashes. */
    public Optional<RowContext> rowContext() {
        return rowContext;
    }

    public Map<String, ConventionMemory.Decision> conventions() {
        return conventions;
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
        return MemberCursor.merge(sorted.sorted(), repeatedRows.ofRepeated()).members();
    }

    @Override
    public void close() {
        sorted.close();
        repeatedRows.close();
        rejections.close();
        importedKeys.close();
    }
}
