package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.follow.ParentReader;
import dev.hindsight.recompute.work.ChunkParts;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.StatementCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Computes members' versions from their whole journals, together with what their tasks add. */
public final class JournalFolder {

    /** A member's journal with its task's statements, and what of it counts. */
    private record Read(MemberKey member, MemberJournal journal, MemberEvidence evidence, List<JournalEdit> edits) {}

    private final Turn turn;
    private final RecomputeJob job;
    private final ChunkParts parts;
    private final ChangeMaker changes;
    private final ParentReader parents;
    private final StatementCodec codec;
    private final History history;
    private final KeyMatching keys;

    public JournalFolder(Turn turn, RecomputeJob job, TaskChunks chunks, ChangeMaker changes, ParentReader parents) {
        this.turn = turn;
        this.parents = parents;
        this.job = job;
        parts = chunks.newParts();
        this.changes = changes;
        codec = new StatementCodec(job.definition());
        history = new History(job.definition());
        keys = new KeyMatching(job.definition());
    }

    public void fold(List<MemberTask> tasks) {
        parts.forEach(tasks, this::read, (part, stored) -> {
            parents.expect(trial -> part.forEach(task ->
                    history.versions(task.member(), complete(task, stored).evidence(), trial)));
            changes.make(part.stream().map(task -> fold(complete(task, stored), stored.rows())), stored.rows());
        });
    }

    private Optional<StoredPart> read(List<MemberKey> members, long maxWeight) {
        return changes.read(
                tables -> readEntries(new Journal(tables, job.definition()), members, maxWeight)
                        .flatMap(entries -> new VersionReader(tables, job.definition())
                                .read(members, maxWeight)
                                .map(rows -> new StoredPart(entries, rows))),
                Optional.of(StoredPart.EMPTY));
    }

    private Optional<Map<MemberKey, List<JournalEntry>>> readEntries(
            Journal journal, List<MemberKey> members, long maxWeight) {
        return job.forgetting() == null
                ? journal.read(members, job.ledger(), this::isSkipped, maxWeight)
                : journal.readAll(members, maxWeight);
    }

    /**
     * Whether a load's stored entries are left out. A task brings its own statements, which may be in the journal before its member is read.
     * Those of the load that is being reverted no longer count, but tell which members and keys it had.
     */
    private boolean isSkipped(long arrival) {
        boolean isBeingReverted = job.cause() instanceof RecomputeJob.Reverting reverting
                && reverting.load().arrival() == arrival;
        return arrival == turn.nextRevision()
                || (!isBeingReverted && job.ledger().isReverted(arrival));
    }

    private Read complete(MemberTask task, StoredPart stored) {
        MemberKey member = task.member();
        List<JournalEntry> entries = stored.entriesOf(member);
        Optional<RecomputeJob.Rewritten> rewritten = Optional.ofNullable(job.forgetting())
                .flatMap(forgetting -> forgetting.rewrite(member, entries, stored.versionsOf(member)));
        var journal = new MemberJournal(
                job.ledger(), rewritten.map(RecomputeJob.Rewritten::entries).orElse(entries));
        List<JournalEdit> edits = new ArrayList<>(0);
        rewritten.ifPresent(after -> edits.add(after.edit()));
        if (task.novelty() == MemberTask.Novelty.NEW) {
            task.entries(codec, job.feedId(), turn.nextRevision())
                    .forEach(entry -> journal.add(entry).ifPresent(edits::add));
        }
        return new Read(member, journal, journal.evidence(), edits);
    }

    private FoldedMember fold(Read read, MemberVersions rows) {
        MemberKey member = read.member();
        MemberJournal journal = read.journal();
        List<Version> versions = history.versions(member, read.evidence(), parents);
        KeyMatching.Withdrawn withdrawn = job.cause() instanceof RecomputeJob.Reverting reverting
                ? new KeyMatching.Withdrawn(
                        journal.keysImportedBy(reverting.load()),
                        reverting.load().arrival())
                : KeyMatching.Withdrawn.NONE;
        return new FoldedMember(
                member,
                job.cause() instanceof RecomputeJob.Applying applying
                        ? journal.keysImportedBy(applying.load())
                        : Set.of(),
                read.edits(),
                keys.start(rows.of(member), versions, read.evidence().importedKeys(), withdrawn),
                job.cause() != null && journal.isInBatchOf(job.cause().load()));
    }
}
