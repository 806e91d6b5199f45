package dev.hindsight.recompute;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.fold.ChangeMaker;
import dev.hindsight.recompute.fold.JournalFolder;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.fold.Trimming;
import dev.hindsight.recompute.follow.ChangeWatcher;
import dev.hindsight.recompute.follow.ChangedParents;
import dev.hindsight.recompute.follow.ParentReader;
import dev.hindsight.recompute.merge.Regrouping;
import dev.hindsight.recompute.resume.Resuming;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.recompute.write.ChangeSink;
import dev.hindsight.recompute.write.ChangeWriter;
import dev.hindsight.recompute.write.PreviewSink;
import dev.hindsight.recompute.write.SecondConnection;
import dev.hindsight.store.follow.ChildSearch;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.MemoPages;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/**
 * Recomputes the members of a work list: reads their journals, folds them into versions, and writes what differs. A load,
 * a revert, a redefinition and a rebuild all end here, and differ only in the members that they list.
 */
@Component
public class Recomputer {

    private final Tuning tuning;
    private final Ledgers ledgers;
    private final TaskChunks chunks;
    private final MemberSizeLimit sizeLimit;
    private final Resuming resuming;
    private final SecondConnection secondConnection;
    private final Shortcuts shortcuts;

    Recomputer(
            Tuning tuning,
            Ledgers ledgers,
            TaskChunks chunks,
            MemberSizeLimit sizeLimit,
            Resuming resuming,
            SecondConnection secondConnection,
            Shortcuts shortcuts) {
        this.tuning = tuning;
        this.ledgers = ledgers;
        this.chunks = chunks;
        this.sizeLimit = sizeLimit;
        this.resuming = resuming;
        this.secondConnection = secondConnection;
        this.shortcuts = shortcuts;
    }

    public WorkList newWorkList(Turn turn) {
        return new WorkList(turn.definition(), tuning);
    }

    public Regrouping newRegrouping(Turn turn) {
        return new Regrouping(turn, tuning);
    }

    /** Stores the survivors anew, after a step that changes merges and adds their members. */
    public void regroup(Turn turn, Consumer<Regrouping> change) {
        try (Regrouping regrouping = newRegrouping(turn)) {
            change.accept(regrouping);
            regrouping.apply();
        }
    }

    /** A job for members whose definition and ledger stay as they are. */
    public RecomputeJob jobFor(Turn turn, WorkList work) {
        return new RecomputeJob(turn.definition(), ledgers.of(turn.dimension()), work);
    }

    /**
     * Computes what {@link #apply} would do, and writes no version. Each change has the member's whole history. Followers need the
     * new survivors of merges, so those are written, and the turn must go on to apply the job or be undone.
     */
    public RecomputeResult preview(Turn turn, RecomputeJob job, Consumer<MemberChange> viewer) {
        sizeLimit.check(turn, job);
        addChildren(turn, job);
        return foresee(turn, job, sink -> new ParentReader(turn, job.definition(), sink, tuning), viewer);
    }

    /** Also recomputes the members whose parents the transaction has changed, or the job itself does. */
    public RecomputeResult apply(Turn turn, RecomputeJob planned) {
        Dimension dimension = turn.dimension();
        dimension.noteHeaviestMember(sizeLimit.check(turn, planned));
        addChildren(turn, planned);
        try (var watcher = ChangeWatcher.ofWrites(turn, planned.definition(), tuning);
                var writer = new ChangeWriter(
                        turn,
                        planned,
                        secondConnection,
                        sizeLimit.onVersions(planned.definition()).andThen(watcher))) {
            RecomputeJob job = planned.with(writer.sharingConnection(planned.ledger()));
            var changes = new ChangeMaker(turn, job, writer, tuning);
            var parents = new ParentReader(turn, job.definition(), writer, tuning);
            var folder = new JournalFolder(turn, job, chunks, changes, parents);
            UnaryOperator<List<MemberTask>> notResumed = resuming.start(turn, job, changes, parents);
            UnaryOperator<List<MemberTask>> notTrimmed = Trimming.start(shortcuts, job, chunks, changes);
            chunks.forEach(job.work().cursor(), job.definition(), chunk -> {
                chunk.forEach(writer::addStatements);
                writer.slices(chunk).forEach(slice -> folder.fold(notTrimmed.apply(notResumed.apply(slice))));
            });
            writer.finish();
            dimension.noteRowOf(writer.widestRow());
            dimension.issuedKeysUpTo(changes.lastKey());
            if (!dimension.isPopulated()) {
                ChildSearch.index(turn.tables());
                dimension.markPopulated();
            }
            watcher.finish();
            return changes.result();
        }
    }

    /**
     * A member must be written only once in a revision. So where parents are in the same dimension, a first pass finds what they will
     * show. That does not depend on any followed column.
     */
    private void addChildren(Turn turn, RecomputeJob job) {
        if (job.definition().followsItself()) {
            foresee(turn, job, sink -> ParentReader.ofNone(), change -> {});
        }
        ChangedParents.forChildren(turn, tuning, job.work()::add);
    }

    private RecomputeResult foresee(
            Turn turn, RecomputeJob job, Function<ChangeSink, ParentReader> parents, Consumer<MemberChange> viewer) {
        try (var watcher = ChangeWatcher.ofPreview(turn, job.definition(), tuning)) {
            var sink = new PreviewSink(
                    turn.tables(),
                    sizeLimit.onVersions(job.definition()).andThen(viewer).andThen(watcher));
            var changes = new ChangeMaker(turn, job, sink, tuning);
            chunks.forEach(
                    job.work().cursor(),
                    job.definition(),
                    new JournalFolder(turn, job, chunks, changes, parents.apply(sink))::fold);
            watcher.finish();
            return changes.result();
        }
    }

    /** Stores the members' journals as they read under a new definition: without dropped columns, and with wider types. */
    public void rewriteJournal(Turn turn, Definition definition, WorkList members) {
        var journal = new Journal(turn.tables(), definition);
        chunks.forEach(
                members.cursor(),
                definition,
                chunk -> journal.rewrite(MemberTask.members(chunk), (member, statement) -> {}, tuning));
        MemoPages.dropAll(turn.tables());
    }
}
