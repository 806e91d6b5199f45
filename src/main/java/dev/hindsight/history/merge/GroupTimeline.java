package dev.hindsight.history.merge;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The version that a lookup finds at each time, among those of one member or of a whole group. */
public final class GroupTimeline {

    private final NavigableMap<Tick, VersionSpan> spansByEnd = new TreeMap<>();

    /** The starts of the times that no version covers yet. Adding a version visits only these, however many it lies over. */
    private final NavigableMap<Tick, Tick> gapsByEnd = new TreeMap<>(Map.of(Tick.OPEN, new Tick(Long.MIN_VALUE)));

    /** The order in which a lookup tries a group's members: the survivor, and then the others by key. */
    public static Comparator<MemberKey> orderOfMembers(MemberKey survivor) {
        return Comparator.comparing((MemberKey member) -> !member.equals(survivor))
                .thenComparing(Comparator.naturalOrder());
    }

    /**
     * Adds the parts of a version that those before it have left open, and says whether there were any. Members must come in
     * {@link #orderOfMembers their order}.
     */
    public boolean add(VersionSpan version) {
        int before = spansByEnd.size();
        Map.Entry<Tick, Tick> gap = gapsByEnd.higherEntry(version.from());
        for (; gap != null && gap.getValue().isBefore(version.to()); gap = gapsByEnd.higherEntry(gap.getKey())) {
            Tick start = gap.getValue();
            Tick end = gap.getKey();
            VersionSpan part = version.within(start, end);
            spansByEnd.put(part.to(), part);
            gapsByEnd.remove(end);
            if (start.isBefore(part.from())) {
                gapsByEnd.put(part.from(), start);
            }
            if (part.to().isBefore(end)) {
                gapsByEnd.put(end, part.to());
            }
        }
        return spansByEnd.size() > before;
    }

    public Optional<VersionSpan> at(Tick time) {
        return Optional.ofNullable(spansByEnd.higherEntry(time))
                .map(Map.Entry::getValue)
                .filter(span -> !time.isBefore(span.from()));
    }

    /** The spans in time order, cut down to {@code [from, to)}. */
    public List<VersionSpan> between(Tick from, Tick to) {
        return spansByEnd.tailMap(from, false).values().stream()
                .takeWhile(span -> span.from().isBefore(to))
                .map(span -> span.within(from, to))
                .toList();
    }

    /** All spans in time order. */
    public Collection<VersionSpan> spans() {
        return Collections.unmodifiableCollection(spansByEnd.values());
    }
}
