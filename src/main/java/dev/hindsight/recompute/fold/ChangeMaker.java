package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.RevisionStamp;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.write.ChangeSink;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.change.MemberVersions;
import java.util.List;
import java.util.function.Function;

/** Gives folded members' versions their surrogate keys, counts what has changed, and hands the changes to a sink. */
public final class ChangeMaker {

    private final Definition definition;
    private final boolean isPopulated;
    private final ChangeSink sink;
    private final RevisionStamp stamp;
    private final EffectTally tally;

    public ChangeMaker(Turn turn, RecomputeJob job, ChangeSink sink) {
        this.sink = sink;
        definition = job.definition();
        isPopulated = turn.dimension().isPopulated();
        long highestImported =
                job.cause() instanceof RecomputeJob.Applying applying ? applying.highestImportedKey() : 0;
        stamp = new RevisionStamp(
                turn.nextRevision(), turn.time(), Math.max(turn.dimension().lastSurrogateKey(), highestImported));
        tally = new EffectTally(job.cause() == null ? 0 : job.cause().members());
    }

    /**
     * Reads {@linkplain ChangeSink#read through the sink}. Before a dimension's first load its tables have no rows and no
     * indexes, so they are not asked.
     */
    public <T> T read(Function<DimensionTables, T> read, T ofEmptyTables) {
        return isPopulated ? sink.read(read) : ofEmptyTables;
    }

    /** Makes the members' changes, against the stored rows that they were folded with. */
    public void make(List<FoldedMember> members, MemberVersions stored) {
        if (isPopulated) {
            new FormerKeys(members).read(sink, definition);
        }
        for (FoldedMember folded : members) {
            MemberChange change = folded.match().finish(folded.member(), stamp);
            tally.count(folded, change);
            sink.add(change, folded.repairs(), stored);
        }
    }

    public RecomputeResult result() {
        return tally.result();
    }

    /** The highest surrogate key that has been issued or imported. */
    public long lastKey() {
        return stamp.lastKey();
    }
}
