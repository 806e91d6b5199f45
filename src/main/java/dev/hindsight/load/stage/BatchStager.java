package dev.hindsight.load.stage;

import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.load.row.LoadFields;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.RowKeys;
import dev.hindsight.load.row.RowStatements;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.erasure.ErasedMembers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Takes a load's rows, and sorts what they say by member. */
public final class BatchStager {

    private static final Comparator<MemberRecord> BY_MEMBER_AND_ROW = Comparator.comparing(MemberRecord::member)
            .thenComparingLong(record -> StagedRow.decode(record.payload()).number());

    private final LoadInTurn load;
    private final RowStatements statements;
    private final LoadFields fields;
    private final FeedConventions conventions;
    private final RowKeys keys;
    private final ErasedMembers erased;
    private final StrayQuotes strayQuotes;
    private final RowRejections rejections;
    private final ColumnCoverage coverage;
    private final RowHandOver handOver;
    private final List<ExternalSorter> passes = new ArrayList<>();
    private final List<RowFault> faults = new ArrayList<>();
    private final ByteWriter buffer = new ByteWriter();
    private final RejectedStarts blankKeys = new RejectedStarts();
    private long rows;
    private long suppressed;
    private boolean hasEnds;
    private boolean hasUnreadableKey;

    BatchStager(LoadInTurn load, RowStatements statements, FeedConventions conventions, Limits limits) {
        this.load = load;
        this.statements = statements;
        this.conventions = conventions;
        fields = statements.fields();
        keys = new RowKeys(load.definition(), fields, limits);
        erased = new ErasedMembers(load.turn().tables());
        strayQuotes = StrayQuotes.in(load.source());
        rejections = new RowRejections(load, statements, erased, strayQuotes);
        coverage = new ColumnCoverage(load.definition(), load.feed(), fields);
        handOver = new RowHandOver(fields.rowSpec(), this::stageAll, load.progress());
        startPass();
    }

    /** What the load wants of its source. */
    public RowSpec spec() {
        return fields.rowSpec().remembering(field -> conventions.of(fields.identityOf(field)));
    }

    /** Within a pass, rows must come in the batch's order. */
    public void add(InputRow row) {
        handOver.add(row);
    }

    /** Ends a pass over the batch, and gives all that is staged so far. */
    public StagedBatch endPass(StagedBatch.Unchanged unchanged) {
        handOver.flush();
        List<ExternalSorter> ended = List.copyOf(passes);
        return new StagedBatch(
                () -> ended.stream()
                        .map(ExternalSorter::sorted)
                        .reduce((earlier, later) -> MemberCursor.merge(earlier, later, BY_MEMBER_AND_ROW))
                        .orElseThrow(),
                unchanged,
                new StagedBatch.Summary(rows + unchanged.count(), suppressed, hasEnds, hasUnreadableKey, blankKeys),
                rejections,
                coverage,
                conventions.decided());
    }

    /** Lets it take rows that the passes so far have left out. */
    public void startPass() {
        passes.add(load.newSorter());
        // The second thread must stop before the sorter that it fills is closed.
        load.own(handOver::close);
    }

    /** Ends the last pass, and refuses a batch with too many bad rows. */
    public StagedBatch finish(StagedBatch.Unchanged unchanged) {
        StagedBatch batch = endPass(unchanged);
        load.progress().read(batch.summary().rows());
        load.progress().enter(LoadProgress.Phase.COMPARING);
        rejections.refuseIfTooMany();
        return batch;
    }

    private void stageAll(List<InputRow> batch) {
        erased.expect(() ->
                batch.stream().map(row -> keys.memberOf(row, new ArrayList<>())).toList());
        batch.forEach(this::stage);
    }

    private void stage(InputRow row) {
        rows++;
        hasEnds |= fields.hasEndField(row);
        statements.see(row);
        faults.clear();
        MemberKey member = keys.memberOf(row, faults);
        if (!row.errors().isEmpty() && mayHoldOtherRows(row)) {
            // Leaving such a row out, for any reason, would hide its fault and let a full load delete the other rows'
            // members.
            statements.read(member, row, faults);
            reject(RejectedRows.ANYBODY, row);
        } else if (statements.suppresses(member, row)) {
            suppressed++;
        } else if (erased.contains(member)) {
            suppressed++;
            if (row.errors().isEmpty()) {
                coverage.note(row);
            }
        } else {
            Set<Integer> erasedColumns = erased.erasedColumnIds(member);
            InputRow permitted = erasedColumns.isEmpty() ? row : row.withEmpty(fields.ofColumns(erasedColumns));
            statements
                    .read(member, permitted, faults)
                    .ifPresentOrElse(
                            staged -> accept(member, row, staged),
                            () -> reject(mayHoldOtherRows(row) ? RejectedRows.ANYBODY : member, row));
        }
    }

    private void accept(MemberKey member, InputRow row, StagedRow staged) {
        rejections.remember(row);
        coverage.note(row);
        sort(member, staged);
    }

    private boolean mayHoldOtherRows(InputRow row) {
        return strayQuotes.mayHaveJoined(row.asGiven(), row.errors());
    }

    private void reject(MemberKey member, InputRow row) {
        hasUnreadableKey |= member.equals(RejectedRows.ANYBODY);
        if (!RejectedRows.isKey(member) && !erased.isEmpty()) {
            // A refusal lists these faults, and the row could be an erased member's.
            faults.replaceAll(fault -> new RowFault(fault.code(), fault.error().withoutValues()));
        }
        rejections.remember(row);
        rejections.reject(member, faults);
        if (row.spoilsTheBatch()) {
            rejections.refuseAnyway(faults);
        }
        if (RejectedRows.isKey(member)) {
            sort(member, statements.rejected(row));
        } else if (member.equals(RejectedRows.NOBODY)) {
            blankKeys.add(statements.rejected(row));
        }
    }

    private void sort(MemberKey member, StagedRow row) {
        passes.get(passes.size() - 1).add(new MemberRecord(member, row.encode(buffer)));
    }
}
