package dev.hindsight.history.ledger;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * One feed's full loads in order of time, active or not. The journal holds each as its differences from the one
 * before it in this chain.
 */
public final class FullLoadChain {

    private final TimeScale scale;
    private final NavigableSet<Position> stored = new TreeSet<>();
    private final Map<Long, LoadRecord> byArrival = new HashMap<>();
    private final NavigableMap<Tick, Position> activeByTick = new TreeMap<>();
    private final NavigableSet<Position> active;
    private final Set<Position> holdingDeletes = new HashSet<>();
    /** The active loads that delete the members that they lack. */
    private final NavigableSet<Position> deleting;

    FullLoadChain(TimeScale scale, List<LoadRecord> fullLoads, long lastReload) {
        this.scale = scale;
        for (LoadRecord load : fullLoads) {
            Position position = load.position();
            stored.add(position);
            byArrival.put(load.arrival(), load);
            if (load.holdsDeletes()) {
                holdingDeletes.add(position);
            }
            if (!load.reverted() && load.arrival() >= lastReload) {
                activeByTick.merge(
                        scale.cut(position.time()), position, BinaryOperator.maxBy(Comparator.naturalOrder()));
            }
        }
        active = new TreeSet<>(activeByTick.values());
        deleting = new TreeSet<>(active);
        deleting.removeAll(holdingDeletes);
    }

    public NavigableSet<Position> stored() {
        return Collections.unmodifiableNavigableSet(stored);
    }

    public NavigableSet<Position> active() {
        return Collections.unmodifiableNavigableSet(active);
    }

    public boolean isActive(Position fullLoad) {
        return active.contains(fullLoad);
    }

    public boolean holdsDeletes(Position fullLoad) {
        return holdingDeletes.contains(fullLoad);
    }

    public Position positionOf(long arrival) {
        return Objects.requireNonNull(byArrival.get(arrival)).position();
    }

    public LoadRecord recordOf(Position fullLoad) {
        return Objects.requireNonNull(byArrival.get(fullLoad.arrival()));
    }

    /** The active load whose time is the same at the dimension's grain. */
    public Optional<Position> activeAt(Instant time) {
        return Optional.ofNullable(activeByTick.get(scale.cut(time)));
    }

    /** The last active load whose time is earlier at the dimension's grain. */
    public Optional<Position> activeBefore(Instant time) {
        return Optional.ofNullable(activeByTick.lowerEntry(scale.cut(time))).map(Map.Entry::getValue);
    }

    /**
     * The last active load before this one that a member's unchanged row, or its absence, merely repeats. That cannot be
     * a load that held its deletes. Nor can it be the load that this one supersedes, if this one holds its deletes and so
     * undoes that one's, or came under another horizon and so has other hints.
     */
    public Optional<Position> repeatedBy(LoadRecord load) {
        Position position = load.position();
        boolean hasOtherHints = activeAt(position.time())
                .filter(superseded -> !Objects.equals(recordOf(superseded).horizon(), load.horizon()))
                .isPresent();
        return Optional.ofNullable(
                load.holdsDeletes() || hasOtherHints
                        ? activeBefore(position.time()).map(deleting::floor).orElse(null)
                        : deleting.lower(position));
    }

    /** The arrivals of the stored loads after one place, or from the start, up to and including another. */
    public List<Long> arrivalsBetween(Optional<Position> after, Position through) {
        return arrivals(after.map(start -> stored.subSet(start, false, through, true))
                .orElseGet(() -> stored.headSet(through, true)));
    }

    public List<Long> arrivalsAfter(Position position) {
        return arrivals(stored.tailSet(position, false));
    }

    /** Adds the first active load from a place on and, if that holds its deletes, the first that does not. */
    public void addNextToSpeak(Position from, Set<Position> loads) {
        Position next = active.ceiling(from);
        if (next != null) {
            loads.add(next);
            Position nextDeleting = holdingDeletes.contains(next) ? deleting.ceiling(next) : null;
            if (nextDeleting != null) {
                loads.add(nextDeleting);
            }
        }
    }

    private static List<Long> arrivals(Set<Position> loads) {
        return loads.stream().map(Position::arrival).toList();
    }
}
