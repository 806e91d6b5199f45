package dev.hindsight.recompute;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.RevisionStamp;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.fold.EffectTally;
import dev.hindsight.recompute.fold.FoldedMember;
import dev.hindsight.recompute.fold.FormerKeys;
import dev.hindsight.recompute.fold.JournalFolder;
import dev.hindsight.recompute.fold.JournalReader;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.resume.Appending;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.recompute.write.ChangeSink;
import dev.hindsight.recompute.write.CommittedReads;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.VersionReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One run over a work list, chunk by chunk: read, fold, match keys, and hand the changes to a sink, which writes them while
 * the next chunk is computed.
 */
final class Recomputation {
    private static final int SLICES_OF_A_CHUNK = 4;

    private record Stored(Map<MemberKey, List<JournalEntry>> entries, MemberVersions rows) {}

    private final Turn turn;
    private final RecomputeJob job;
    private final TaskChunks chunks;
    private final ChangeSink sink;
    private final JournalReader journal;
    private final VersionReader versions;
    private final JournalFolder folder;
    private final RevisionStamp stamp;
    private final EffectTally tally;

    Recomputation(Turn turn, RecomputeJob job, TaskChunks chunks, ChangeSink sink) {
        this.turn = turn;
        this.job = job;
        this.chunks = chunks;
        this.sink = sink;
        List<Long> skipped = new ArrayList<>(job.ledger().revertedLoads());
        // A task brings its own statements, which may be in the journal before its member is read.
        skipped.add(turn.nextRevision());
        long highestKey = turn.dimension().lastSurrogateKey();
        if (job.reason() instanceof RecomputeJob.Reverting reverting) {
            skipped.remove(Long.valueOf(reverting.load().arrival()));
        } else if (job.reason() instanceof RecomputeJob.Applying applying) {
            highestKey = Math.max(highestKey, applying.highestImportedKey());
        }
        journal = new JournalReader(turn.tables(), job.definition(), job.ledger(), skipped);
        versions = new VersionReader(turn.tables(), turn.definition(), job.definition());
        folder = new JournalFolder(job, turn.nextRevision());
        stamp = new RevisionStamp(turn.nextRevision(), turn.time(), highestKey);
        tally = new EffectTally(job.reason() instanceof RecomputeJob.OfLoad reason ? reason.members() : 0);
    }

    /** Folds each member from its whole journal, so that each change has the member's whole history. */
    RecomputeResult foldAll() {
        return turn.dimension().isPopulated()
                ? run(this::fold)
                : runFirst(task -> folder.fold(task, List.of(), List.of()));
    }

    /** Carries members on from their last versions, and folds those for which that is not enough. */
    RecomputeResult resumeOrFold(Appending load, CommittedReads reads) {
        if (!turn.dimension().isPopulated()) {
            return runFirst(task ->
                    folder.resume(task, List.of(), load).orElseGet(() -> folder.fold(task, List.of(), List.of())));
        }
        if (load.load().mode() == LoadMode.FULL) {
            readOwnChain();
        }
        return run(chunk -> {
            sink.lendConnection();
            Set<MemberKey> blocked = blocked(MemberTask.members(chunk), load, reads);
            Map<Boolean, List<MemberTask>> isBlocked =
                    chunk.stream().collect(Collectors.partitioningBy(task -> blocked.contains(task.member())));
            List<MemberTask> left = new ArrayList<>();
            for (List<MemberTask> slice : slices(isBlocked.getOrDefault(false, List.of()))) {
                left.addAll(resume(slice, 1, load, reads));
            }
            // A second change within one tick replaces the last version, which may then merge into the one before it.
            fold(folder.gainsByASecondVersion() ? resume(left, 2, load, reads) : left);
            fold(isBlocked.getOrDefault(true, List.of()));
        });
    }

    /** The sink writes one slice while the next is read, and the chunk's statements while the first is. */
    private List<List<MemberTask>> slices(List<MemberTask> tasks) {
        // On a cluster a slice takes statements for each shard, which cost more than the overlap gains.
        int slices = job.work().isShort() || turn.tables().sharding().isSharded() ? 1 : SLICES_OF_A_CHUNK;
        return IntStream.range(0, slices)
                .mapToObj(slice -> tasks.subList(slice * tasks.size() / slices, (slice + 1) * tasks.size() / slices))
                .toList();
    }

    /** With nothing stored there is nothing to read, so the sink writes whenever its buffers are full. */
    private RecomputeResult runFirst(Function<MemberTask, FoldedMember> fold) {
        readOwnChain();
        return run(chunk -> {
            for (MemberTask task : chunk) {
                finish(fold.apply(task), MemberVersions.NONE);
            }
        });
    }

    private RecomputeResult run(Consumer<List<MemberTask>> ofChunk) {
        chunks.forEach(job.work().cursor(), job.definition(), chunk -> {
            chunk.forEach(sink::addStatements);
            ofChunk.accept(chunk);
        });
        sink.lendConnection();
        sink.reclaimConnection();
        return tally.result(stamp.lastKey());
    }

    /** The members that have a correction, a row that may come after the load's, or another feed. */
    private Set<MemberKey> blocked(List<MemberKey> members, Appending load, CommittedReads reads) {
        Set<MemberKey> blocked = new HashSet<>();
        if (!load.exceptLoads().isEmpty()) {
            blocked.addAll(reads.read(tables -> new StoredMembers(tables).inLoads(members, load.exceptLoads())));
        }
        if (job.definition().feeds().size() > 1) {
            blocked.addAll(reads.read(tables ->
                    new StoredMembers(tables).inOtherFeeds(members, load.load().feedId())));
        }
        return blocked;
    }

    /** Gives the tasks for which so many versions were not enough. */
    private List<MemberTask> resume(List<MemberTask> tasks, int lastVersions, Appending load, CommittedReads reads) {
        List<MemberTask> left = new ArrayList<>();
        chunks.forEachPart(
                tasks,
                (members, room) -> reads.read(tables -> versions.in(tables).readLast(members, lastVersions, room)),
                (part, tails) -> {
                    List<FoldedMember> folded = new ArrayList<>(part.size());
                    for (MemberTask task : part) {
                        folder.resume(task, tails.of(task.member()), load)
                                .ifPresentOrElse(folded::add, () -> left.add(task));
                    }
                    var formerKeys = new FormerKeys(folded);
                    List<FoldedMember> ready = formerKeys.areNeeded()
                            ? reads.read(tables -> formerKeys.read(versions.in(tables)))
                            : folded;
                    ready.forEach(member -> finish(member, tails));
                    sink.lendConnection();
                });
        return left;
    }

    private void fold(List<MemberTask> tasks) {
        chunks.forEachPart(tasks, this::read, (part, stored) -> {
            sink.lendConnection();
            List<FoldedMember> folded = new ArrayList<>(part.size());
            for (MemberTask task : part) {
                folded.add(folder.fold(
                        task,
                        stored.entries().getOrDefault(task.member(), List.of()),
                        stored.rows().of(task.member())));
            }
            var formerKeys = new FormerKeys(folded);
            sink.reclaimConnection();
            formerKeys.read(versions).forEach(member -> finish(member, stored.rows()));
        });
    }

    private Optional<Stored> read(List<MemberKey> members, long room) {
        sink.reclaimConnection();
        readOwnChain();
        return journal.read(members, room)
                .flatMap(entries -> versions.read(members, room).map(rows -> new Stored(entries, rows)));
    }

    /** Like the chains of the stored entries, the one that the load belongs to is read before the connection is lent. */
    private void readOwnChain() {
        if (job.reason() instanceof RecomputeJob.OfLoad reason) {
            job.ledger().chainOf(reason.load().feedId());
        }
    }

    private void finish(FoldedMember member, MemberVersions stored) {
        sink.addRepairs(member);
        MemberChange change = member.match().finish(member.task().member(), stamp);
        tally.count(member, change);
        sink.addVersions(change, stored);
    }
}
