package dev.hindsight.load.skip;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.raw.RawRecords;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RawRows;
import dev.hindsight.load.full.Baseline;
import dev.hindsight.load.stage.BatchStager;
import dev.hindsight.load.stage.ColumnCoverage;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.MemberCursor;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a batch, and stages the records that the memo does not know. Only then can it tell whether any skipped record is
 * needed after all, as when its member has a second row. It asks the batch for those, which it seldom has to.
 */
final class Sieve {

    private static final int PREFETCHED_RECORDS = 64;

    private final LoadInTurn load;
    private final Baseline baseline;
    private final Memo memo;
    private final BatchStager stager;
    private final RowHashes hashes;
    private final Limits limits;
    private final Tuning tuning;
    private final BitSet skipped = new BitSet();
    private Optional<MemoContext> context = Optional.empty();

    Sieve(
            LoadInTurn load,
            Baseline baseline,
            Memo memo,
            BatchStager stager,
            RowHashes hashes,
            Limits limits,
            Tuning tuning) {
        this.load = load;
        this.baseline = baseline;
        this.memo = memo;
        this.stager = stager;
        this.hashes = hashes;
        this.limits = limits;
        this.tuning = tuning;
    }

    void sift(RawRows rows) {
        String rules = MemoContext.rulesOf(load, rows, limits);
        Optional<MemoContext> earlier =
                memo.context().filter(stored -> stored.rules().equals(rules));
        try (var known = new RawHashTable(earlier.isPresent() ? memo.size() : 0, tuning)) {
            if (earlier.isPresent()) {
                offer(known);
            }
            stageUnknown(rows, known, earlier.map(MemoContext::conventions).orElse(Set.of()));
            if (earlier.isPresent() && !skipped.isEmpty()) {
                stageAgain(rows, takeBackNeeded(known, earlier.get()));
            }
        }
        ColumnCoverage coverage = stager.endPass(StagedBatch.Unchanged.NONE).coverage();
        context = Optional.of(new MemoContext(rules, rows.conventions().get(), findingsOf(coverage)));
    }

    /** The numbers of the memo's entries whose rows were skipped. */
    BitSet skipped() {
        return skipped;
    }

    /** Empty for a batch that has no raw rows. */
    Optional<MemoContext> context() {
        return context;
    }

    private void offer(RawHashTable known) {
        MemberCursor compared = baseline.alwaysCompared(load.record());
        memo.forEach((entry, number) -> {
            HashValue128 hash = MemoEntry.rawHashOf(entry);
            if (hash != null && !entry.isAmong(compared)) {
                known.put(number, hash);
            }
        });
        known.index();
    }

    /** Skipping starts once the batch's own values have decided the conventions that the memo's rows were read under. */
    private void stageUnknown(RawRows rows, RawHashTable known, Set<String> conventions) {
        RawRecords records = rows.records();
        boolean maySkip = false;
        for (long read = 0; ; read++) {
            HashValue128 hash = records.peek();
            if (read % PREFETCHED_RECORDS == 0 && maySkip && !known.isInOrder()) {
                known.prefetch(records.likelyHashesAhead(PREFETCHED_RECORDS));
            }
            int entry = hash == null ? RawHashTable.NONE : known.find(hash);
            boolean isKnown = entry != RawHashTable.NONE;
            maySkip = maySkip || (isKnown && rows.conventions().get().containsAll(conventions));
            if (isKnown && maySkip) {
                skipped.set(entry);
                known.take(entry, records.skip());
                continue;
            }
            Records.Row record = records.next();
            if (record == null) {
                return;
            }
            InputRow row = rows.typing().apply(record);
            hashes.add(row, records.gaveWhatWasPeeked() ? hash : null);
            stager.add(row);
        }
    }

    /** Gives the numbers of the skipped rows that could change what the staged ones say. */
    private BitSet takeBackNeeded(RawHashTable known, MemoContext earlier) {
        StagedBatch staged = stager.endPass(StagedBatch.Unchanged.NONE);
        boolean areAllNeeded = !findingsOf(staged.coverage()).containsAll(earlier.findings());
        MemberCursor needed = MemberCursor.merge(staged.members(), baseline.alwaysCompared(baseline.recordOf(staged)));
        var rows = new BitSet();
        memo.forEach((entry, number) -> {
            if (skipped.get(number) && (areAllNeeded || entry.isAmong(needed))) {
                skipped.clear(number);
                rows.set(known.rowThatTook(number));
                hashes.add(entry.record().member(), known.rowThatTook(number), MemoEntry.rawHashOf(entry));
            }
        });
        return rows;
    }

    private void stageAgain(RawRows rows, BitSet numbers) {
        if (numbers.isEmpty()) {
            return;
        }
        stager.startPass();
        try (Records records = rows.records().again()) {
            for (Records.Row record; (record = records.next()) != null && record.number() < numbers.length(); ) {
                if (numbers.get((int) record.number())) {
                    stager.add(rows.typing().apply(record));
                }
            }
        }
    }

    private Set<String> findingsOf(ColumnCoverage coverage) {
        return MemoContext.findingsOf(coverage, load.definition()).keySet();
    }
}
