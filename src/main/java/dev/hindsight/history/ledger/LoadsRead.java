package dev.hindsight.history.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has been read of a dimension's loads. Each method runs its step before it reads any more. */
final class LoadsRead {

    /** Most dimensions have fewer loads to list than this, and so need one read. */
    private static final int WINDOW = 64;

    private final StoredLoads stored;
    private final Map<Integer, List<LoadRecord>> fullLoads = new HashMap<>();
    private final NavigableMap<Long, LoadRecord> others = new TreeMap<>();

    /** The ranges of arrivals in which all other loads have been read: the last of each, by the first. */
    private final NavigableMap<Long, Long> ranges = new TreeMap<>();

    private @Nullable List<LoadRecord> lastReloads;

    LoadsRead(StoredLoads stored) {
        this.stored = stored;
    }

    List<LoadRecord> fullLoadsOf(int feedId, Runnable step) {
        return fullLoads.computeIfAbsent(feedId, feed -> {
            step.run();
            return stored.fullLoadsOf(feed);
        });
    }

    @Nullable
    LoadRecord other(long arrival, Runnable step) {
        readThrough(0, WINDOW, step);
        readThrough(arrival, WINDOW, step);
        return others.get(arrival);
    }

    Collection<LoadRecord> allOthers(Runnable step) {
        for (long last = -1; last < Long.MAX_VALUE; ) {
            last = readThrough(last + 1, Integer.MAX_VALUE, step);
        }
        return others.values();
    }

    /** All other loads, if they are few. */
    Optional<Collection<LoadRecord>> fewOthers(Runnable step) {
        return readThrough(0, WINDOW, step) == Long.MAX_VALUE ? Optional.of(others.values()) : Optional.empty();
    }

    Collection<LoadRecord> lastReloadsAndMore(Runnable step) {
        return fewOthers(step).orElseGet(() -> {
            if (lastReloads == null) {
                step.run();
                lastReloads = stored.lastReloads();
            }
            return lastReloads;
        });
    }

    /** Makes sure that an arrival is in a range that has been read, and gives the end of that range. */
    private long readThrough(long arrival, int limit, Runnable step) {
        Map.Entry<Long, Long> range = ranges.floorEntry(arrival);
        if (range != null && arrival <= range.getValue()) {
            return range.getValue();
        }
        step.run();
        List<LoadRecord> loads = stored.otherLoadsFrom(arrival, limit);
        loads.forEach(load -> others.put(load.arrival(), load));
        long last = loads.size() < limit ? Long.MAX_VALUE : loads.get(limit - 1).arrival();
        ranges.subMap(arrival, last).values().removeIf(end -> end <= last);
        ranges.put(arrival, last);
        return last;
    }
}
