package dev.hindsight.history.ledger;

import dev.hindsight.model.LoadMode;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a dimension's loads are active. Not for several threads at once. */
public final class Ledger {

    private final TimeScale scale;
    private final @Nullable Tick horizon;
    private final List<LoadRecord> otherLoads;
    private final IntFunction<List<LoadRecord>> fullLoadsOfFeed;
    private final Map<Long, LoadRecord> byArrival = new HashMap<>();
    private final Map<Integer, Long> lastReloads = new HashMap<>();
    private final Map<Integer, FullLoadChain> chains = new HashMap<>();

    /**
     * @param otherLoads all loads but the full ones; incremental ones that are not reverted need not be listed
     * @param fullLoadsOfFeed is asked only for the feeds that are used, so that one feed's load does not pay for the years
     *     of all the others
     */
    public Ledger(
            TimeScale scale,
            @Nullable Tick horizon,
            List<LoadRecord> otherLoads,
            IntFunction<List<LoadRecord>> fullLoadsOfFeed) {
        this.horizon = horizon;
        this.scale = scale;
        this.otherLoads = otherLoads;
        this.fullLoadsOfFeed = fullLoadsOfFeed;
        for (LoadRecord load : otherLoads) {
            byArrival.put(load.arrival(), load);
            if (load.mode() == LoadMode.RELOAD && !load.reverted()) {
                lastReloads.merge(load.feedId(), load.arrival(), Math::max);
            }
        }
    }

    /** The ledger once this load is added, or once it replaces the record of the same arrival. */
    public Ledger with(LoadRecord load) {
        if (!load.isFull()) {
            return new Ledger(scale, horizon, with(otherLoads, load), fullLoadsOfFeed);
        }
        return new Ledger(
                scale,
                horizon,
                otherLoads,
                feed -> feed == load.feedId() ? with(fullLoadsOfFeed.apply(feed), load) : fullLoadsOfFeed.apply(feed));
    }

    /** This ledger, with a step that runs each time before it asks for a feed's full loads. */
    public Ledger readingAfter(Runnable step) {
        return new Ledger(scale, horizon, otherLoads, feed -> {
            step.run();
            return fullLoadsOfFeed.apply(feed);
        });
    }

    /** The time before which the dimension has forgotten. */
    public @Nullable Tick horizon() {
        return horizon;
    }

    /** The arrivals of the reloads that set a load aside. */
    public List<Long> reloadsAfter(int feedId, long arrival) {
        return arrivals(load -> load.mode() == LoadMode.RELOAD
                && load.feedId() == feedId
                && load.arrival() > arrival
                && !load.reverted());
    }

    public FullLoadChain chainOf(int feedId) {
        return chains.computeIfAbsent(
                feedId, feed -> new FullLoadChain(scale, fullLoadsOfFeed.apply(feed), lastReload(feed)));
    }

    /** Whether the load is not reverted, not set aside by a reload, and not superseded. */
    public boolean isActive(LoadRecord load) {
        return load.isFull()
                ? chainOf(load.feedId()).isActive(load.position())
                : isActive(load.feedId(), load.arrival());
    }

    /** Whether a load that is not a full one is neither reverted nor set aside by a reload. */
    public boolean isActive(int feedId, long arrival) {
        LoadRecord load = byArrival.get(arrival);
        return arrival >= lastReload(feedId) && (load == null || !load.reverted());
    }

    public boolean isImport(long arrival) {
        LoadRecord load = byArrival.get(arrival);
        return load != null && load.mode() == LoadMode.IMPORT;
    }

    /** The arrival before which every load of the feed is set aside. */
    public long lastReload(int feedId) {
        return lastReloads.getOrDefault(feedId, 0L);
    }

    /** The arrivals of the corrections that count. */
    public List<Long> activeCorrections() {
        return arrivals(load -> load.mode() == LoadMode.CORRECTION && isActive(load));
    }

    /** The arrivals of the imports that count. */
    public List<Long> activeImports() {
        return arrivals(load -> load.mode() == LoadMode.IMPORT && isActive(load));
    }

    public List<Long> reloads() {
        return arrivals(load -> load.mode() == LoadMode.RELOAD);
    }

    /** The arrivals of the reverted loads. Full ones are left out, since later full loads are still stored against them. */
    public List<Long> revertedLoads() {
        return arrivals(LoadRecord::reverted);
    }

    private List<Long> arrivals(Predicate<LoadRecord> test) {
        return otherLoads.stream().filter(test).map(LoadRecord::arrival).toList();
    }

    private static List<LoadRecord> with(List<LoadRecord> loads, LoadRecord load) {
        return Stream.concat(loads.stream().filter(other -> other.arrival() != load.arrival()), Stream.of(load))
                .toList();
    }
}
