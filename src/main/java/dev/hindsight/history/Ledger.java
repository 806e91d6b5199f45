package dev.hindsight.history;

import dev.hindsight.model.LoadMode;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a dimension's loads are active, and the order of its full loads. */
public final class Ledger {

    private final TimeScale scale;
    private final List<LoadRecord> loads;
    private final Set<Long> reverted = new HashSet<>();
    private final long lastReload;

    /** Every stored full load, active or not: each is kept as its differences from the one before it here. */
    private final NavigableSet<Position> chain = new TreeSet<>();

    private final Map<Long, Position> chainByArrival = new HashMap<>();
    private final NavigableSet<Position> activeFull = new TreeSet<>();

    /** Of the stored loads, incremental ones that are not reverted need not be listed. */
    public Ledger(TimeScale scale, List<LoadRecord> loads) {
        this.scale = scale;
        this.loads = List.copyOf(loads);
        long reload = 0;
        for (LoadRecord load : loads) {
            if (load.reverted()) {
                reverted.add(load.arrival());
            } else if (load.mode() == LoadMode.RELOAD) {
                reload = Math.max(reload, load.arrival());
            }
            if (load.mode() == LoadMode.FULL) {
                chain.add(load.position());
                chainByArrival.put(load.arrival(), load.position());
            }
        }
        lastReload = reload;
        Map<Tick, Position> lastAtEachInstant = new HashMap<>();
        for (Position full : chain) {
            if (stands(full.arrival())) {
                lastAtEachInstant.put(scale.cut(full.time()), full);
            }
        }
        activeFull.addAll(lastAtEachInstant.values());
    }

    /** The ledger once this load is added, or once it replaces the record of the same arrival. */
    public Ledger with(LoadRecord load) {
        Stream<LoadRecord> others = loads.stream().filter(other -> other.arrival() != load.arrival());
        return new Ledger(scale, Stream.concat(others, Stream.of(load)).toList());
    }

    /** Whether the load is not reverted, not set aside by a reload, and not superseded. */
    public boolean isActive(long arrival) {
        Position full = chainByArrival.get(arrival);
        return full == null ? stands(arrival) : activeFull.contains(full);
    }

    /** The arrivals of the corrections that count. */
    public List<Long> activeCorrections() {
        return loads.stream()
                .filter(load -> load.mode() == LoadMode.CORRECTION && stands(load.arrival()))
                .map(LoadRecord::arrival)
                .toList();
    }

    /** The arrival before which every load is set aside. */
    public long lastReload() {
        return lastReload;
    }

    public boolean hasActiveFullLoadAt(Tick instant) {
        return activeFull.stream().anyMatch(full -> scale.cut(full.time()).equals(instant));
    }

    public NavigableSet<Position> activeFullLoads() {
        return Collections.unmodifiableNavigableSet(activeFull);
    }

    public NavigableSet<Position> storedFullLoads() {
        return Collections.unmodifiableNavigableSet(chain);
    }

    /** The arrivals of the stored full loads after one place, or from the start, up to and including another. */
    public List<Long> fullLoadsBetween(@Nullable Position after, Position through) {
        Set<Position> range = after == null ? chain.headSet(through, true) : chain.subSet(after, false, through, true);
        return range.stream().map(Position::arrival).toList();
    }

    public Position positionOfFullLoad(long arrival) {
        return Objects.requireNonNull(chainByArrival.get(arrival));
    }

    private boolean stands(long arrival) {
        return arrival >= lastReload && !reverted.contains(arrival);
    }
}
