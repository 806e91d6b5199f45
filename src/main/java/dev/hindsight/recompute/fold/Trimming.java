package dev.hindsight.recompute.fold;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.recompute.work.ChunkParts;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.journal.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The shortcut for a step of the horizon. The versions that remain stay as they are, unless they show a previous value or follow a
 * parent. So those that have ended are cut off, without reading any version's values or folding the new journal.
 */
public final class Trimming {

    private final RecomputeJob.Forgetting forgetting;
    private final Tick horizon;
    private final ChunkParts parts;
    private final ChangeMaker changes;
    private final KeyMatching keys;

    private Trimming(RecomputeJob job, ChunkParts parts, ChangeMaker changes) {
        forgetting = Objects.requireNonNull(job.forgetting());
        horizon = Objects.requireNonNull(job.ledger().horizon());
        keys = new KeyMatching(job.definition());
        this.parts = parts;
        this.changes = changes;
    }

    /** Gives a step for each chunk of the job. It makes the changes of the members that it can trim, and returns the others. */
    public static UnaryOperator<List<MemberTask>> start(
            Shortcuts shortcuts, RecomputeJob job, TaskChunks chunks, ChangeMaker changes) {
        return shortcuts.trimming() && job.forgetting() != null && needsNoValues(job.definition())
                ? new Trimming(job, chunks.newParts(), changes)::trim
                : UnaryOperator.identity();
    }

    private static boolean needsNoValues(Definition definition) {
        return definition.followedReferences().isEmpty()
                && definition.attributesWhere(ScdType::showsPrevious).isEmpty();
    }

    private List<MemberTask> trim(List<MemberTask> tasks) {
        List<MemberTask> left = new ArrayList<>();
        parts.forEach(
                tasks,
                this::read,
                (part, stored) -> changes.make(
                        part.stream()
                                .mapMulti((task, trimmed) ->
                                        trim(task.member(), stored).ifPresentOrElse(trimmed, () -> left.add(task))),
                        stored.rows()));
        return left;
    }

    private Optional<StoredPart> read(List<MemberKey> members, long maxWeight) {
        return changes.read(
                tables -> new Journal(tables, tables.definition())
                        .readAll(members, maxWeight)
                        .flatMap(entries -> new VersionReader(tables, tables.definition())
                                .readWithoutValues(members, maxWeight)
                                .map(rows -> new StoredPart(entries, rows))),
                Optional.of(StoredPart.EMPTY));
    }

    /** Gives nothing for a member that is inferred, keeps no version, or must count its versions from 1 again. */
    private Optional<FoldedMember> trim(MemberKey member, StoredPart stored) {
        List<Version> versions = stored.versionsOf(member);
        List<Version> remaining =
                versions.stream().dropWhile(forgetting::expires).toList();
        if (remaining.isEmpty()
                || remaining.get(0).isInferred()
                || (remaining.get(0).number() > 1 && !remaining.get(0).isLivingAt(horizon))) {
            return Optional.empty();
        }
        List<JournalEdit> edits = forgetting.rewrite(member, stored.entriesOf(member), versions).stream()
                .<JournalEdit>map(RecomputeJob.Rewritten::edit)
                .toList();
        return Optional.of(new FoldedMember(
                member,
                Set.of(),
                edits,
                keys.start(stored.rows().of(member), remaining, List.of(), KeyMatching.Withdrawn.NONE),
                false));
    }
}
