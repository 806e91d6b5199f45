package dev.hindsight.history.follow;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Values;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a lookup of one key finds at each time, at the grain of a child. */
public final class ParentTimeline {

    public static final ParentTimeline EMPTY = new ParentTimeline(new TreeMap<>());

    /** The values from each time on, which are null where a lookup misses. */
    private final NavigableMap<Tick, @Nullable Values> changes;

    private ParentTimeline(NavigableMap<Tick, @Nullable Values> changes) {
        this.changes = changes;
    }

    /**
     * Cuts a parent's changes down to a child's grain. Of several in one tick, the last counts.
     *
     * @param versions in time order, and without overlaps
     */
    public static ParentTimeline of(List<ParentVersion> versions, TimeScale parent, TimeScale child) {
        NavigableMap<Tick, @Nullable Values> changes = new TreeMap<>();
        for (ParentVersion version : versions) {
            changes.put(child.cut(parent.startOf(version.span().from())), version.values());
            if (!version.span().to().isOpen()) {
                changes.put(child.cut(parent.startOf(version.span().to())), null);
            }
        }
        return new ParentTimeline(changes);
    }

    /** The value for the column that has this place among those that follow the reference. */
    public @Nullable Object valueAt(Tick time, int place) {
        Map.Entry<Tick, @Nullable Values> last = changes.floorEntry(time);
        Values values = last == null ? null : last.getValue();
        return values == null ? null : values.get(place);
    }

    /** Whether the column at this place has another value than this one, other than null, at any time in {@code [from, to)}. */
    public boolean showsOtherThan(@Nullable Object value, int place, Tick from, Tick to) {
        return Stream.concat(Stream.of(from), changesBetween(from, to).stream())
                .flatMap(time -> Stream.ofNullable(valueAt(time, place)))
                .anyMatch(shown -> !shown.equals(value));
    }

    /** The times after one and before another at which the values may change. */
    public Set<Tick> changesBetween(Tick from, Tick to) {
        return changes.subMap(from, false, to, false).keySet();
    }
}
