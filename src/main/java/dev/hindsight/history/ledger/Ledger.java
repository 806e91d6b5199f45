package dev.hindsight.history.ledger;

import dev.hindsight.model.LoadMode;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a dimension's loads are active. It reads them as it is asked about them. Not for several threads at once. */
public final class Ledger {

    private final TimeScale scale;
    private final @Nullable Tick horizon;
    private final LoadsRead read;

    /** The loads that are added to the stored ones, or take their places, by arrival. */
    private final Map<Long, LoadRecord> changed;

    private final Runnable beforeReading;
    private final Map<Integer, Long> lastReloads = new HashMap<>();
    private final Map<Integer, FullLoadChain> chains = new HashMap<>();

    public Ledger(TimeScale scale, @Nullable Tick horizon, StoredLoads stored) {
        this(scale, horizon, new LoadsRead(stored), Map.of(), () -> {});
    }

    private Ledger(
            TimeScale scale,
            @Nullable Tick horizon,
            LoadsRead read,
            Map<Long, LoadRecord> changed,
            Runnable beforeReading) {
        this.scale = scale;
        this.horizon = horizon;
        this.read = read;
        this.changed = changed;
        this.beforeReading = beforeReading;
    }

    /** The ledger once this load is added, or once it replaces the record of the same arrival. */
    public Ledger with(LoadRecord load) {
        Map<Long, LoadRecord> more = new HashMap<>(changed);
        more.put(load.arrival(), load);
        return new Ledger(scale, horizon, read, more, beforeReading);
    }

    /** This ledger, with a step that runs each time before it reads loads. */
    public Ledger readingAfter(Runnable step) {
        return new Ledger(scale, horizon, read, changed, step);
    }

    /** Reads all loads of these feeds now, so that no later question reads any. */
    public void readAll(IntStream feedIds) {
        read.allOthers(beforeReading);
        feedIds.forEach(this::chainOf);
    }

    /** The time before which the dimension has forgotten. */
    public @Nullable Tick horizon() {
        return horizon;
    }

    public FullLoadChain chainOf(int feedId) {
        return chains.computeIfAbsent(
                feedId,
                feed -> new FullLoadChain(
                        scale,
                        asChanged(read.fullLoadsOf(feed, beforeReading))
                                .filter(load -> load.isFull() && load.feedId() == feed)
                                .toList(),
                        lastReload(feed)));
    }

    /** Whether the load is not reverted, not set aside by a reload, and not superseded. */
    public boolean isActive(LoadRecord load) {
        return load.isFull()
                ? chainOf(load.feedId()).isActive(load.position())
                : isActive(load.feedId(), load.arrival());
    }

    /** Whether a load that is not a full one is neither reverted nor set aside by a reload. */
    public boolean isActive(int feedId, long arrival) {
        return arrival >= lastReload(feedId) && !isReverted(arrival);
    }

    /** It is false for a full load, since later ones are still stored against a reverted one. */
    public boolean isReverted(long arrival) {
        return other(arrival).filter(LoadRecord::reverted).isPresent();
    }

    public boolean isImport(long arrival) {
        return other(arrival).filter(load -> load.mode() == LoadMode.IMPORT).isPresent();
    }

    /** The arrival before which every load of the feed is set aside. */
    public long lastReload(int feedId) {
        return lastReloads.computeIfAbsent(
                feedId,
                feed -> asChanged(read.lastReloadsAndMore(beforeReading))
                        .filter(load -> isStandingReload(load, feed))
                        .mapToLong(LoadRecord::arrival)
                        .max()
                        .orElse(0));
    }

    /** Whether a correction or an import counts. Where it would take many loads to tell, one may. */
    public boolean mayHaveActive(LoadMode mode) {
        return read.fewOthers(beforeReading)
                .map(all -> asChanged(all).anyMatch(load -> load.mode() == mode && isActive(load)))
                .orElse(true);
    }

    /** The arrivals of the reloads that set a load aside. */
    public List<Long> reloadsAfter(int feedId, long arrival) {
        return arrivals(load -> isStandingReload(load, feedId) && load.arrival() > arrival);
    }

    public List<Long> reloads() {
        return arrivals(load -> load.mode() == LoadMode.RELOAD);
    }

    /** The arrivals of all loads that {@linkplain #isReverted are reverted}. */
    public List<Long> revertedLoads() {
        return arrivals(load -> load.reverted() && !load.isFull());
    }

    private Optional<LoadRecord> other(long arrival) {
        LoadRecord load = changed.containsKey(arrival) ? changed.get(arrival) : read.other(arrival, beforeReading);
        return Optional.ofNullable(load).filter(found -> !found.isFull());
    }

    private List<Long> arrivals(Predicate<LoadRecord> test) {
        return asChanged(read.allOthers(beforeReading))
                .filter(test)
                .map(LoadRecord::arrival)
                .toList();
    }

    private Stream<LoadRecord> asChanged(Collection<LoadRecord> stored) {
        return Stream.concat(
                stored.stream().filter(load -> !changed.containsKey(load.arrival())), changed.values().stream());
    }

    private static boolean isStandingReload(LoadRecord load, int feedId) {
        return load.mode() == LoadMode.RELOAD && load.feedId() == feedId && !load.reverted();
    }
}
