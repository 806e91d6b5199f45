package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.recompute.work.ChunkParts;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.journal.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The shortcut for a step of the horizon. Where no value looks back, the versions that remain stay as they are. So those that have
 * ended are cut off, without reading any version's values or folding the new journal.
 */
public final class Trimming {

    private record Stored(Map<MemberKey, List<JournalEntry>> entries, MemberVersions rows) {}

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
            Shortcuts shortcuts, Turn turn, RecomputeJob job, TaskChunks chunks, ChangeMaker changes) {
        Definition definition = job.definition();
        boolean needsNoValues = turn.followedColumns(definition).isEmpty()
                && definition.attributes().stream()
                        .noneMatch(column -> column.from() != null
                                || column.backfill()
                                || definition.scdTypeOf(column) == ScdType.TYPE_0
                                || definition.scdTypeOf(column).showsPrevious());
        return shortcuts.trimming() && job.forgetting() != null && needsNoValues
                ? new Trimming(job, chunks.newParts(), changes)::trim
                : UnaryOperator.identity();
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

    private Optional<Stored> read(List<MemberKey> members, long maxWeight) {
        return changes.read(
                tables -> new Journal(tables, tables.definition())
                        .readAll(members, maxWeight)
                        .flatMap(entries -> new VersionReader(tables, tables.definition())
                                .readWithoutValues(members, maxWeight)
                                .map(rows -> new Stored(entries, rows))),
                Optional.of(new Stored(Map.of(), MemberVersions.NONE)));
    }

    /** Gives nothing for a member that is inferred, keeps no version, or must count its versions from 1 again. */
    private Optional<FoldedMember> trim(MemberKey member, Stored stored) {
        List<VersionRow> rows = stored.rows().of(member);
        List<Version> versions = rows.stream().map(VersionRow::version).toList();
        List<Version> remaining =
                versions.stream().dropWhile(forgetting::expires).toList();
        if (remaining.isEmpty()
                || remaining.get(0).isInferred()
                || (remaining.get(0).number() > 1 && !remaining.get(0).isLivingAt(horizon))) {
            return Optional.empty();
        }
        List<JournalEdit> edits =
                forgetting.rewrite(member, stored.entries().getOrDefault(member, List.of()), versions).stream()
                        .<JournalEdit>map(RecomputeJob.Rewritten::edit)
                        .toList();
        return Optional.of(new FoldedMember(
                member, Set.of(), edits, keys.start(rows, remaining, List.of(), KeyMatching.Withdrawn.NONE), false));
    }
}
