package dev.hindsight.recompute;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.recompute.write.ChangeWriter;
import dev.hindsight.recompute.write.CommittedReads;
import dev.hindsight.recompute.write.SecondConnection;
import dev.hindsight.store.journal.FingerprintCache;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.schema.TableSchema;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Where a load, a revert, a redefinition and a rebuild all end up. Each only picks other members. */
@Component
public class Recomputer {

    private final Tuning tuning;
    private final TaskChunks chunks;
    private final MemberSizeLimit sizeLimit;
    private final SecondConnection spareConnections;

    Recomputer(Tuning tuning, TaskChunks chunks, MemberSizeLimit sizeLimit, SecondConnection spareConnections) {
        this.spareConnections = spareConnections;
        this.tuning = tuning;
        this.chunks = chunks;
        this.sizeLimit = sizeLimit;
    }

    public WorkList newWorkList(Turn turn) {
        return new WorkList(turn.definition(), tuning);
    }

    /** Computes what {@link #apply} would do, and writes nothing. Each change has the member's whole history. */
    public RecomputeResult preview(Turn turn, RecomputeJob job, Consumer<MemberChange> changes) {
        sizeLimit.check(turn, job);
        return new Recomputation(turn, job, chunks, (change, stored) -> changes.accept(change)).foldAll();
    }

    public RecomputeResult apply(Turn turn, RecomputeJob job) {
        Dimension dimension = turn.dimension();
        dimension.noteHeaviestMember(sizeLimit.check(turn, job));
        RecomputeResult result;
        try (var writer = new ChangeWriter(turn, job)) {
            var recomputation = new Recomputation(turn, job, chunks, writer);
            result = job.reason() instanceof RecomputeJob.Applying applying
                            && applying.appending().isPresent()
                    ? recomputation.resumeOrFold(
                            applying.appending().get(), new CommittedReads(turn.tables(), writer, spareConnections))
                    : recomputation.foldAll();
            dimension.noteRowOf(writer.widestRow());
        }
        dimension.issuedKeysUpTo(result.lastKey());
        if (!dimension.isPopulated()) {
            new TableSchema(turn.tables()).index(job.definition());
            dimension.markPopulated();
        }
        return result;
    }

    /** Stores the members' journals as they read under a new definition: without dropped columns, and with wider types. */
    public void rewriteJournal(Turn turn, Definition definition, WorkList members) {
        var journal = new Journal(turn.tables(), definition);
        chunks.forEach(members.cursor(), definition, chunk -> journal.rewrite(MemberTask.members(chunk), tuning));
        FingerprintCache.dropAll(turn.tables());
    }
}
