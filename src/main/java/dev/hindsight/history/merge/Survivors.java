package dev.hindsight.history.merge;

import dev.hindsight.model.value.MemberKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Follows merges to their ends. It does not recurse, so a chain may be of any length. */
public final class Survivors {

    private final Map<MemberKey, MergeRow> rows;
    private final Predicate<MemberKey> isReal;
    private final Map<MemberKey, Merge> found = new HashMap<>();

    private Survivors(Map<MemberKey, MergeRow> rows, Predicate<MemberKey> isReal) {
        this.rows = rows;
        this.isReal = isReal;
    }

    /**
     * Gives the merge of each of some members. Every member that leads to one of them must be among them.
     *
     * @param rows the last active row of each, which names another member
     * @param survivorOfOther for a member that one of these rows names, and that is not among them
     * @param isReal whether a member has a real version
     */
    public static Map<MemberKey, Merge> of(
            Map<MemberKey, MergeRow> rows, UnaryOperator<MemberKey> survivorOfOther, Predicate<MemberKey> isReal) {
        var survivors = new Survivors(rows, isReal);
        Set<MemberKey> visited = new HashSet<>();
        for (MemberKey start : rows.keySet()) {
            List<MemberKey> way = new ArrayList<>();
            MemberKey next = start;
            for (; rows.containsKey(next) && visited.add(next); next = survivors.into(next)) {
                way.add(next);
            }
            if (rows.containsKey(next) && !survivors.found.containsKey(next)) {
                way = survivors.breakCircle(way, way.indexOf(next));
            }
            survivors.settle(way, survivorOfOther);
        }
        return survivors.found;
    }

    /** Ends the way at its circle's first merge, and gives the other members, each before the one that it is merged into. */
    private List<MemberKey> breakCircle(List<MemberKey> way, int circleStart) {
        MemberKey first = way.subList(circleStart, way.size()).stream()
                .map(this::row)
                .min(MergeRow.ORDER)
                .orElseThrow()
                .member();
        found.put(first, new Merge(into(first), first, /* isIgnored= */ true));
        int at = way.indexOf(first);
        return Stream.concat(way.subList(at + 1, way.size()).stream(), way.subList(0, at).stream())
                .toList();
    }

    private void settle(List<MemberKey> way, UnaryOperator<MemberKey> survivorOfOther) {
        for (int at = way.size() - 1; at >= 0; at--) {
            MemberKey member = way.get(at);
            MemberKey into = into(member);
            Merge onward = found.get(into);
            MemberKey beyond = onward == null ? survivorOfOther.apply(into) : onward.survivor();
            found.put(member, new Merge(into, isReal.test(beyond) ? beyond : member, /* isIgnored= */ false));
        }
    }

    private MergeRow row(MemberKey member) {
        return Objects.requireNonNull(rows.get(member));
    }

    private MemberKey into(MemberKey member) {
        return Objects.requireNonNull(row(member).into());
    }
}
