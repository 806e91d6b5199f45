package dev.hindsight.recompute.resume;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.resume.Resumption;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.fold.ChangeMaker;
import dev.hindsight.recompute.fold.FoldedMember;
import dev.hindsight.recompute.follow.ParentReader;
import dev.hindsight.recompute.work.ChunkParts;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.StatementCodec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the last versions of a load's members, and carries on those for which {@link Resumption} finds them enough. */
final class MemberResumer {

    private final Definition definition;
    private final LoadRecord load;
    private final List<Long> loadsInTheWay;
    private final boolean mayMeetCorrections;
    private final Resumption resumption;
    private final ChunkParts parts;
    private final ChangeMaker changes;
    private final ParentReader parents;
    private final StatementCodec codec;
    private final KeyMatching keys;

    /** @param loadsInTheWay the arrivals of the loads whose members must be folded whole */
    MemberResumer(
            RecomputeJob job,
            LoadRecord load,
            List<Long> loadsInTheWay,
            Resumption resumption,
            TaskChunks chunks,
            ChangeMaker changes,
            ParentReader parents) {
        this.parents = parents;
        definition = job.definition();
        mayMeetCorrections = job.ledger().mayHaveActive(LoadMode.CORRECTION);
        this.load = load;
        this.loadsInTheWay = loadsInTheWay;
        this.resumption = resumption;
        parts = chunks.newParts();
        this.changes = changes;
        codec = new StatementCodec(definition);
        keys = new KeyMatching(definition);
    }

    /** Returns the tasks that are left for the fold. */
    List<MemberTask> resume(List<MemberTask> tasks) {
        Set<MemberKey> blocked = blocked(MemberTask.members(tasks));
        List<MemberTask> left = resume(
                tasks.stream().filter(task -> !blocked.contains(task.member())).toList(), 1);
        if (resumption.gainsByASecondVersion()) {
            left = resume(left, 2);
        }
        tasks.stream().filter(task -> blocked.contains(task.member())).forEach(left::add);
        return left;
    }

    /** The members that have a correction, or an entry of a load in the way or of another feed. */
    private Set<MemberKey> blocked(List<MemberKey> members) {
        Set<MemberKey> blocked = new HashSet<>();
        if (!loadsInTheWay.isEmpty()) {
            blocked.addAll(changes.read(tables -> new StoredMembers(tables).inLoads(members, loadsInTheWay), Set.of()));
        }
        if (mayMeetCorrections) {
            blocked.addAll(changes.read(tables -> new Journal(tables, definition).corrected(members), Set.of()));
        }
        if (definition.feeds().size() > 1) {
            blocked.addAll(
                    changes.read(tables -> new StoredMembers(tables).inOtherFeeds(members, load.feedId()), Set.of()));
        }
        return blocked;
    }

    /** Returns the tasks for which so many versions were not enough. */
    private List<MemberTask> resume(List<MemberTask> tasks, int lastVersions) {
        List<MemberTask> left = new ArrayList<>();
        parts.forEach(
                tasks,
                (members, maxWeight) -> changes.read(
                        tables -> new VersionReader(tables, definition).readLast(members, lastVersions, maxWeight),
                        Optional.of(MemberVersions.NONE)),
                (part, tails) -> {
                    parents.expect(trial -> part.forEach(task -> resume(task, tails.of(task.member()), trial)));
                    changes.make(
                            part.stream()
                                    .mapMulti((task, resumed) -> resume(task, tails.of(task.member()), parents)
                                            .ifPresentOrElse(resumed, () -> left.add(task))),
                            tails);
                });
        return left;
    }

    private Optional<FoldedMember> resume(MemberTask task, List<VersionRow> tail, Parents shown) {
        List<JournalEntry> entries = task.entries(codec, load.feedId(), load.arrival());
        List<Version> last = new ArrayList<>(tail.size());
        tail.forEach(row -> last.add(row.version()));
        return resumption
                .after(task.member(), last, entries, shown)
                .map(versions -> new FoldedMember(
                        task.member(),
                        Set.of(),
                        List.of(),
                        keys.startFromTail(tail, versions),
                        entries.get(0).statement() instanceof Statement.Changing));
    }
}
