package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.RevisionStamp;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.write.ChangeSink;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.change.MemberVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives folded members' versions their surrogate keys, counts what has changed, and hands the changes to a sink. */
public final class ChangeMaker {

    private final Definition definition;
    private final boolean isPopulated;
    private final ChangeSink sink;
    private final RevisionStamp stamp;
    private final EffectTally tally;
    private final boolean follows;
    private final long maxWeight;

    public ChangeMaker(Turn turn, RecomputeJob job, ChangeSink sink, Tuning tuning) {
        this.sink = sink;
        follows = !job.definition().followedReferences().isEmpty();
        maxWeight = tuning.chunkBytes().toBytes();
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

    /**
     * Makes the members' changes, against the stored rows that they were folded with. What a member takes from its parents is in
     * no journal, so a chunk's weight does not bound it, and such members are made as soon as they weigh as much.
     *
     * @param members folds each when it is reached
     */
    public void make(Stream<FoldedMember> members, MemberVersions stored) {
        List<FoldedMember> waiting = new ArrayList<>();
        var weight = new AtomicLong();
        members.forEachOrdered(member -> {
            waiting.add(member);
            if (follows && weight.addAndGet(member.match().weight()) > maxWeight) {
                makeAll(waiting, stored);
                waiting.clear();
                weight.set(0);
            }
        });
        makeAll(waiting, stored);
    }

    private void makeAll(List<FoldedMember> members, MemberVersions stored) {
        if (isPopulated) {
            new FormerKeys(members).read(sink, definition);
        }
        for (FoldedMember folded : members) {
            MemberChange change = folded.match().finish(folded.member(), stamp);
            tally.count(folded, change);
            sink.add(change, folded.edits(), stored);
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
