package dev.hindsight.recompute;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.JournalEntry;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.history.MemberChange;
import dev.hindsight.history.RevisionStamp;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.VersionStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run over a work list, chunk by chunk: read, fold, match keys, and hand the changes to a sink. A chunk's journal
 * entries can be written while its keys are matched, and its version rows while the next chunk is folded.
 */
final class Recomputation {

    private record Stored(Map<MemberKey, List<JournalEntry>> entries, Map<MemberKey, List<VersionRow>> rows) {}

    private final Turn turn;
    private final RecomputeJob job;
    private final TaskChunks chunks;
    private final ChangeSink sink;
    private final JournalReader journal;
    private final VersionStore versions;
    private final MemberFolder folder;
    private final RevisionStamp stamp;
    private final EffectTally tally;

    Recomputation(Turn turn, RecomputeJob job, TaskChunks chunks, ChangeSink sink) {
        this.turn = turn;
        this.job = job;
        this.chunks = chunks;
        this.sink = sink;
        List<Long> skipped = new ArrayList<>(job.ledger().revertedLoads());
        long highestKey = turn.dimension().lastSurrogateKey();

        if (job.reason() instanceof RecomputeJob.Reverting reverting) {
            skipped.remove(Long.valueOf(reverting.load().arrival()));

        } else if (job.reason() instanceof RecomputeJob.Applying applying) {
            highestKey = Math.max(highestKey, applying.highestImportedKey());
        }
        journal = new JournalReader(turn.tables(), job.definition(), job.ledger(), skipped);
        versions = new VersionStore(turn.tables(), turn.definition(), job.definition());
        folder = new MemberFolder(job, turn.nextRevision());
        stamp = new RevisionStamp(turn.nextRevision(), turn.time(), highestKey);
        tally = new EffectTally(job.reason() instanceof RecomputeJob.OfLoad reason ? reason.members() : 0);
    }

    /** Folds each member from its whole journal, so that each change has the member's whole history. */
    Recomputed foldAll() {
        return turn.dimension().isPopulated()
                ? run(this::fold)
                : runFirst(task -> folder.fold(task, List.of(), List.of()));
    }

    /** Carries members on from their last versions, and folds those for which that is not enough. */
    Recomputed resumeOrFold(LoadRecord load, RecomputeJob.Placement.Last placement) {
        if (!turn.dimension().isPopulated()) {
            return runFirst(task -> folder.resume(task, List.of(), load, placement.lastEarlierTick())
                    .orElseGet(() -> folder.fold(task, List.of(), List.of())));
        }
        List<Long> blockingLoads = Stream.concat(
                        placement.exceptLoads().stream(), job.ledger().activeCorrections().stream())
                .toList();
        var members = new StoredMembers(turn.tables());
        return run(chunk -> {
            Set<MemberKey> blocked = new HashSet<>(members.inLoads(MemberTask.members(chunk), blockingLoads));
            if (job.definition().feeds().size() > 1) {
                blocked.addAll(members.inOtherFeeds(MemberTask.members(chunk), load.feedId()));
            }
            Map<Boolean, List<MemberTask>> isBlocked =
                    chunk.stream().collect(Collectors.partitioningBy(task -> blocked.contains(task.member())));
            List<MemberTask> left =
                    resume(isBlocked.getOrDefault(false, List.of()), 1, load, placement.lastEarlierTick());
            // A second change within one tick replaces the last version, which may then merge into the one before it.
            fold(folder.gainsByASecondVersion() ? resume(left, 2, load, placement.lastEarlierTick()) : left);
            fold(isBlocked.getOrDefault(true, List.of()));
        });
    }

    /** With nothing stored there is nothing to read, so the connection stays with the sink. */
    private Recomputed runFirst(Function<MemberTask, FoldedMember> fold) {
        readOwnChain();
        return run(chunk -> {
            sink.lendConnection();
            finish(chunk.stream().map(fold).toList());
        });
    }

    private Recomputed run(Consumer<List<MemberTask>> ofChunk) {
        chunks.forEach(job.work().cursor(), job.definition(), ofChunk);
        sink.lendConnection();
        sink.reclaimConnection();
        return tally.result(stamp.lastKey());
    }

    /** Gives the tasks for which so many versions were not enough. */
    private List<MemberTask> resume(List<MemberTask> tasks, int lastVersions, LoadRecord load, Tick lastEarlierTick) {
        List<MemberTask> left = new ArrayList<>();
        if (load.mode() == LoadMode.FULL) {
            readOwnChain();
        }
        chunks.forEachPart(tasks, (members, room) -> versions.readLast(members, lastVersions, room), (part, tails) -> {
            sink.lendConnection();
            List<FoldedMember> folded = new ArrayList<>(part.size());
            for (MemberTask task : part) {
                folder.resume(task, tails.getOrDefault(task.member(), List.of()), load, lastEarlierTick)
                        .ifPresentOrElse(folded::add, () -> left.add(task));
            }
            finishWithFormerKeys(folded);
        });
        return left;
    }

    private void fold(List<MemberTask> tasks) {
        chunks.forEachPart(tasks, this::read, (part, stored) -> finishWithFormerKeys(fold(part, stored)));
    }

    private Optional<Stored> read(List<MemberKey> members, long room) {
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

    private List<FoldedMember> fold(List<MemberTask> tasks, Stored stored) {
        sink.lendConnection();
        List<FoldedMember> folded = new ArrayList<>(tasks.size());
        for (MemberTask task : tasks) {
            folded.add(folder.fold(
                    task,
                    stored.entries().getOrDefault(task.member(), List.of()),
                    stored.rows().getOrDefault(task.member(), List.of())));
        }
        return folded;
    }

    private void finishWithFormerKeys(List<FoldedMember> folded) {
        var formerKeys = new FormerKeys(folded);
        sink.reclaimConnection();
        formerKeys.read(versions);
        finish(folded);
        sink.reclaimConnection();
    }

    private void finish(List<FoldedMember> folded) {
        folded.forEach(sink::addEntries);
        sink.lendConnection();
        for (FoldedMember member : folded) {
            MemberChange change = member.match().finish(member.task().member(), stamp);
            tally.count(member, change);
            sink.addVersions(change);
        }
    }
}
