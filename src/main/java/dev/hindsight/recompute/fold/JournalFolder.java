package dev.hindsight.recompute.fold;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Listings;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.RowOrder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.resume.Appended;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.recompute.resume.Appending;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.store.journal.StatementCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Computes a member's versions from what is stored of it and what its task adds. It reads and writes nothing. */
public final class JournalFolder {

    private final RecomputeJob job;
    private final int feedId;
    private final long arrival;
    private final StatementCodec codec;
    private final History history;
    private final KeyMatching keys;
    /** Whether a new first version may cover the start of an imported row, and so take its key. */
    private final boolean mayReachBackOverImports;

    public JournalFolder(RecomputeJob job, long arrival) {
        this.job = job;
        this.arrival = arrival;
        feedId = job.feedId();
        codec = new StatementCodec(job.definition());
        history = new History(job.definition());
        keys = new KeyMatching(job.definition());
        mayReachBackOverImports = job.definition().firstVersionsReachBackTo() != null
                && !job.ledger().activeImports().isEmpty();
    }

    public FoldedMember fold(MemberTask task, List<JournalEntry> stored, List<VersionRow> rows) {
        var journal = new MemberJournal(job.ledger(), stored);
        List<Listings.Repair> repairs = new ArrayList<>(0);
        for (JournalEntry entry : decode(task.newStatements())) {
            journal.add(entry).ifPresent(repairs::add);
        }
        MemberEvidence evidence = journal.evidence();
        List<Version> versions = history.versions(task.member(), evidence);
        KeyMatching.Withdrawn withdrawn = job.reason() instanceof RecomputeJob.Reverting reverting
                ? new KeyMatching.Withdrawn(
                        journal.keysImportedBy(reverting.load()),
                        reverting.load().arrival())
                : KeyMatching.Withdrawn.NONE;
        Set<SurrogateKey> imported = job.reason() instanceof RecomputeJob.Applying applying
                ? journal.keysImportedBy(applying.load())
                : Set.of();
        boolean inBatch = job.reason() instanceof RecomputeJob.OfLoad reason && journal.isInBatchOf(reason.load());
        return new FoldedMember(
                task, imported, repairs, keys.start(rows, versions, evidence.importedKeys(), withdrawn), inBatch);
    }

    /** Carries the member on from its last rows, if those are enough. */
    public Optional<FoldedMember> resume(MemberTask task, List<VersionRow> tail, Appending appending) {
        List<JournalEntry> entries = decode(task.statements());
        List<Observation> later = observations(entries, appending.load());
        if (later.isEmpty() || (tail.isEmpty() && mayReachBackOverImports)) {
            return Optional.empty();
        }
        List<Version> last = new ArrayList<>(tail.size());
        tail.forEach(row -> last.add(row.version()));
        return history.resume(task.member(), last, new Appended(feedId, later, appending.lastEarlierTick()))
                .map(versions -> new FoldedMember(
                        task,
                        Set.of(),
                        List.of(),
                        keys.start(tail, versions),
                        entries.get(0).statement() instanceof Statement.Changing));
    }

    public boolean gainsByASecondVersion() {
        return history.gainsByASecondVersion();
    }

    private List<Observation> observations(List<JournalEntry> entries, LoadRecord load) {
        if (load.mode() != LoadMode.FULL || entries.isEmpty()) {
            return RowOrder.observations(entries);
        }
        return Observation.ofListing(
                        entries.get(0).statement(),
                        load.position(),
                        job.ledger().chainOf(feedId))
                .map(List::of)
                .orElse(List.of());
    }

    private List<JournalEntry> decode(List<MemberTask.EncodedStatement> statements) {
        List<JournalEntry> entries = new ArrayList<>(statements.size());
        for (MemberTask.EncodedStatement statement : statements) {
            entries.add(new JournalEntry(feedId, arrival, statement.row(), codec.decode(statement.bytes())));
        }
        return entries;
    }
}
