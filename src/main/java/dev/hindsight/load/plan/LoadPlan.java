package dev.hindsight.load.plan;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.loads.EndCounts;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.recompute.work.WorkList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a staged batch means for its dimension: the members to recompute, and what the guards and the report need. */
public final class LoadPlan implements Closing.Resource {

    final WorkList work;
    /** Members that may be living in the feed, and that the batch has no row for. */
    final ExternalSorter lacked;

    /** Those that the load may lack, or leave deleted, only because a row was rejected, where it replaces other loads. */
    final ExternalSorter lostToRejection;

    final CacheUpdate cacheUpdate;

    long members;
    public final StatementReach reach = new StatementReach();

    @Nullable
    Long unmatched;

    @Nullable
    EndCounts ends;

    List<UnmetEnd> unmetEnds = List.of();
    MemberCounts sincePrevious = Effect.NONE.members();

    LoadPlan(PlanInput input, Tuning tuning) {
        work = new WorkList(input.definition(), tuning);
        lacked = new ExternalSorter(tuning);
        lostToRejection = new ExternalSorter(tuning);
        cacheUpdate = new CacheUpdate(input.batch(), tuning);
    }

    public WorkList work() {
        return work;
    }

    /** How many members the batch says something of. */
    public long members() {
        return members;
    }

    /** How many of them have no real version. Null unless the feed enriches. */
    public @Nullable Long unmatched() {
        return unmatched;
    }

    public StatementReach reach() {
        return reach;
    }

    /** Null if no row has an end. */
    public @Nullable EndCounts ends() {
        return ends;
    }

    /** The first overlaps and gaps. */
    public List<UnmetEnd> unmetEnds() {
        return unmetEnds;
    }

    public MemberCounts sincePrevious() {
        return sincePrevious;
    }

    public CacheUpdate cacheUpdate() {
        return cacheUpdate;
    }

    @Override
    public void close() {
        work.close();
        lacked.close();
        lostToRejection.close();
        cacheUpdate.close();
    }
}
