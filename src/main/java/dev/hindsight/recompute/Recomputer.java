package dev.hindsight.recompute;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.fold.ChangeMaker;
import dev.hindsight.recompute.fold.JournalFolder;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.merge.Regrouping;
import dev.hindsight.recompute.resume.Resuming;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.recompute.write.ChangeWriter;
import dev.hindsight.recompute.write.PreviewSink;
import dev.hindsight.recompute.write.SecondConnection;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.MemoPages;
import dev.hindsight.store.schema.TableSchema;
import java.util.List;
import java.util.function.Consumer;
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

    Recomputer(
            Tuning tuning,
            Ledgers ledgers,
            TaskChunks chunks,
            MemberSizeLimit sizeLimit,
            Resuming resuming,
            SecondConnection secondConnection) {
        this.tuning = tuning;
        this.ledgers = ledgers;
        this.chunks = chunks;
        this.sizeLimit = sizeLimit;
        this.resuming = resuming;
        this.secondConnection = secondConnection;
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

    /** Computes what {@link #apply} would do, and writes nothing. Each change has the member's whole history. */
    public RecomputeResult preview(Turn turn, RecomputeJob job, Consumer<MemberChange> viewer) {
        sizeLimit.check(turn, job);
        var changes = new ChangeMaker(turn, job, new PreviewSink(turn.tables(), viewer));
        chunks.forEach(job.work().cursor(), job.definition(), new JournalFolder(turn, job, chunks, changes)::fold);
        return changes.result();
    }

    public RecomputeResult apply(Turn turn, RecomputeJob planned) {
        Dimension dimension = turn.dimension();
        dimension.noteHeaviestMember(sizeLimit.check(turn, planned));
        try (Regrouping regrouping = newRegrouping(turn);
                var writer = new ChangeWriter(turn, planned, secondConnection, regrouping::add)) {
            RecomputeJob job = planned.with(writer.sharingConnection(planned.ledger()));
            var changes = new ChangeMaker(turn, job, writer);
            var folder = new JournalFolder(turn, job, chunks, changes);
            UnaryOperator<List<MemberTask>> notResumed = resuming.start(turn, job, changes);
            chunks.forEach(job.work().cursor(), job.definition(), chunk -> {
                chunk.forEach(writer::addStatements);
                writer.slices(chunk).forEach(slice -> folder.fold(notResumed.apply(slice)));
            });
            writer.finish();
            dimension.noteRowOf(writer.widestRow());
            dimension.issuedKeysUpTo(changes.lastKey());
            if (!dimension.isPopulated()) {
                new TableSchema(turn.tables()).index();
                dimension.markPopulated();
            }
            regrouping.apply();
            return changes.result();
        }
    }

    /** Stores the members' journals as they read under a new definition: without dropped columns, and with wider types. */
    public void rewriteJournal(Turn turn, Definition definition, WorkList members) {
        var journal = new Journal(turn.tables(), definition);
        chunks.forEach(
                members.cursor(),
                definition,
                chunk -> journal.rewrite(MemberTask.members(chunk), statement -> {}, tuning));
        MemoPages.dropAll(turn.tables());
    }
}
