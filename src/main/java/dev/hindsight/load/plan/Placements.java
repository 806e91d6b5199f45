package dev.hindsight.load.plan;

import dev.hindsight.catalog.Loads;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.model.LoadMode;
import dev.hindsight.recompute.RecomputeJob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Finds out whether a load comes after everything else of its feed, so that its members need not be folded whole. */
@Component
public class Placements {

    /** With more loads than this in its way, a load is late, and its members are all folded whole. */
    private static final int MAX_LATER_LOADS = 100;

    private final Loads loads;

    Placements(Loads loads) {
        this.loads = loads;
    }

    public RecomputeJob.Placement of(PlanInput input, LoadPlan plan) {
        LoadRecord load = input.load();
        boolean replacesNothing = switch (load.mode()) {
            case INCREMENTAL -> true;
            case FULL ->
                input.chain().stored().higher(load.position()) == null
                        && input.chain().activeAt(input.loadTime()).isEmpty();
            case RELOAD, CORRECTION, IMPORT -> false;
        };
        if (!replacesNothing) {
            return new RecomputeJob.Placement.Anywhere();
        }
        long dimension = input.turn().dimension().id();
        Instant earliest = plan.reach.orAt(input.loadTime()).earliest();
        Limit limit = Limit.of(MAX_LATER_LOADS + 1);
        // Of two rows with one date, the one without a sequence comes first, whichever arrived first.
        List<Loads.Later> later = new ArrayList<>(
                plan.reach.anyWithoutSequence()
                        ? loads.findLaterOrSequencedAt(dimension, load.feedId(), earliest, limit)
                        : loads.findLater(dimension, load.feedId(), earliest, limit));
        plan.reach
                .lowestSequence()
                .ifPresent(lowest ->
                        later.addAll(loads.findWithSequenceFrom(dimension, load.feedId(), lowest.bytes(), limit)));
        // A full load says something of every member, also of those that it has no entry for.
        return later.size() > MAX_LATER_LOADS || later.stream().anyMatch(other -> other.mode() == LoadMode.FULL)
                ? new RecomputeJob.Placement.Anywhere()
                : new RecomputeJob.Placement.Last(
                        later.stream().map(Loads.Later::arrival).toList());
    }
}
