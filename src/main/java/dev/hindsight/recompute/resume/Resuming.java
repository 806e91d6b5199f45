package dev.hindsight.recompute.resume;

import dev.hindsight.catalog.loads.FeedEnd;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.ExtractOrder;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.PlanInput;
import dev.hindsight.model.LoadMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Finds out whether a load comes after everything else of its feed, so that its members need not be folded whole. */
@Component
public class Resuming {

    /** With more loads than this in its way, a load is late, and its members are all folded whole. */
    private static final int MAX_LATER_LOADS = 100;

    private static final Instant AFTER_ALL_ROWS = Instant.parse("+10001-01-01T00:00:00Z");

    private final Loads loads;

    Resuming(Loads loads) {
        this.loads = loads;
    }

    public Optional<Appending> of(PlanInput input, LoadPlan plan) {
        LoadRecord load = input.load();
        boolean replacesNothing = switch (load.mode()) {
            case INCREMENTAL -> true;
            case FULL ->
                input.chain().stored().higher(load.position()) == null
                        && input.chain().activeAt(input.loadTime()).isEmpty();
            case RELOAD, CORRECTION, IMPORT -> false;
        };
        if (!replacesNothing) {
            return Optional.empty();
        }
        long dimension = input.turn().dimension().id();
        Instant earliest = plan.reach.orAt(input.loadTime()).earliest();
        FeedEnd end = loads.findEnd(dimension, load.feedId());
        Limit limit = Limit.of(MAX_LATER_LOADS + 1);
        List<Loads.Later> later = new ArrayList<>();
        // Of two rows with one date, the one without a sequence comes first, whichever arrived first.
        if (plan.reach.anyWithoutSequence() && end.reaches(earliest)) {
            later.addAll(loads.findLaterOrSequencedAt(dimension, load.feedId(), earliest, limit));
        } else if (end.isAfter(earliest)) {
            later.addAll(loads.findLater(dimension, load.feedId(), earliest, limit));
        }
        plan.reach
                .lowestSequence()
                .filter(end::reaches)
                .ifPresent(lowest ->
                        later.addAll(loads.findWithSequenceFrom(dimension, load.feedId(), lowest.bytes(), limit)));
        Optional<Instant> latestBefore = end.isAfter(earliest)
                ? loads.findLatestTimeUpTo(dimension, load.feedId(), earliest)
                : Optional.ofNullable(end.latestTime());
        // A full load says something of every member, also of those that it has no entry for.
        return later.size() > MAX_LATER_LOADS || later.stream().anyMatch(other -> other.mode() == LoadMode.FULL)
                ? Optional.empty()
                : Optional.of(new Appending(
                        load,
                        Stream.of(
                                        later.stream().map(Loads.Later::arrival).toList(),
                                        importsReached(input, plan, earliest),
                                        loadsPerhapsMissed(input, plan),
                                        input.before().activeCorrections())
                                .<Long>flatMap(Collection::stream)
                                .toList(),
                        input.definition().timeScale().cut(latestBefore.orElse(earliest))));
    }

    /**
     * The imports that have rows from the time of the load's first change on. A version that starts there may take the key
     * of such a row, which only the member's journal tells.
     */
    private List<Long> importsReached(PlanInput input, LoadPlan plan, Instant earliest) {
        List<Long> imports = input.before().activeImports();
        if (imports.isEmpty()) {
            return List.of();
        }
        Instant from = plan.reach.earliestHint().filter(earliest::isAfter).orElse(earliest);
        return loads
                .findObservingBetween(
                        input.turn().dimension().id(), input.load().feedId(), from, AFTER_ALL_ROWS)
                .stream()
                .filter(imports::contains)
                .toList();
    }

    /** The loads whose changes an extract may lack, so that its rows go {@linkplain ExtractOrder before theirs}. */
    private List<Long> loadsPerhapsMissed(PlanInput input, LoadPlan plan) {
        return input.load().mode() == LoadMode.FULL && plan.reach.earliestHint().isPresent()
                ? loads.findObservingBetween(
                        input.turn().dimension().id(),
                        input.load().feedId(),
                        input.loadTime().minus(ExtractOrder.MAX_AGE),
                        input.loadTime())
                : List.of();
    }
}
