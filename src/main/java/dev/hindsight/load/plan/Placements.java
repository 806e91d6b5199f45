package dev.hindsight.load.plan;

import dev.hindsight.catalog.FeedEnd;
import dev.hindsight.catalog.Loads;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.history.Statement;
import dev.hindsight.model.Grain;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.Micros;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.recompute.Appending;
import dev.hindsight.recompute.MemberTask;
import dev.hindsight.recompute.TaskChunks;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Finds out whether a load comes after everything else of its feed, so that its members need not be folded whole. */
@Component
public class Placements {

    /** With more loads than this in its way, a load is late, and its members are all folded whole. */
    private static final int MAX_LATER_LOADS = 100;

    private static final Instant AFTER_ALL_ROWS = Instant.parse("+10001-01-01T00:00:00Z");

    private final Loads loads;
    private final TaskChunks chunks;

    Placements(Loads loads, TaskChunks chunks) {
        this.loads = loads;
        this.chunks = chunks;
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
        Instant from = input.load().mode() == LoadMode.FULL ? earliestOwnTime(input, plan) : earliest;
        return loads
                .findObservingBetween(
                        input.turn().dimension().id(), input.load().feedId(), from, AFTER_ALL_ROWS)
                .stream()
                .filter(imports::contains)
                .toList();
    }

    /** A full load's row may date its change before the load. */
    private Instant earliestOwnTime(PlanInput input, LoadPlan plan) {
        TimeScale scale = input.definition().timeScale();
        var codec = new StatementCodec(input.definition());
        var earliest =
                new LongAccumulator(Math::min, scale.cut(input.loadTime()).micros());
        chunks.forEach(plan.work.cursor(), input.definition(), chunk -> {
            for (MemberTask task : chunk) {
                if (codec.decode(task.statements().get(0).bytes()) instanceof Statement.Listed listed) {
                    Optional.ofNullable(listed.ownTime()).ifPresent(time -> earliest.accumulate(time.micros()));
                }
            }
        });
        var tick = new Tick(earliest.get());
        return scale.grain() == Grain.DAY ? scale.startOf(tick.date()) : Micros.toInstant(tick.micros());
    }
}
