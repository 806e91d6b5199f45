package dev.hindsight.load.plan;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.EndCounts;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.model.Definition;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.WorkList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a staged batch means for its dimension: the members to recompute, and what the guards and the report need. */
public final class LoadPlan implements Closing.Resource {

    final WorkList work;
    /** Members that may be living in the feed, and that the batch has no row for. */
    final ExternalSorter lacked;
    /** Of a full load's rows, if they are to replace the feed's cached ones. */
    final ExternalSorter fingerprints;

    long members;
    final StatementReach reach = new StatementReach();

    @Nullable
    EndCounts ends;

    List<UnmetEnd> unmetEnds = List.of();
    MemberCounts sincePrevious = Effect.NONE.members();

    LoadPlan(Definition definition, Tuning tuning) {
        work = new WorkList(definition, tuning);
        lacked = new ExternalSorter(tuning);
        fingerprints = new ExternalSorter(tuning);
    }

    public WorkList work() {
        return work;
    }

    /** How many members the batch says something of. */
    public long members() {
        return members;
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

    public Optional<MemberCursor> fingerprintsToCache() {
        return fingerprints.size() == 0 ? Optional.empty() : Optional.of(fingerprints.sorted());
    }

    @Override
    public void close() {
        work.close();
        lacked.close();
        fingerprints.close();
    }
}
