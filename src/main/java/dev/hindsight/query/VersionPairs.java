package dev.hindsight.query;

import dev.hindsight.history.VersionRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads rows of which each member, or each key, has one or two in a row: one for each of two times or revisions. */
final class VersionPairs {

    /** @param second null if the row is alone */
    record Pair(VersionRow first, @Nullable VersionRow second) {

        VersionRow last() {
            return second == null ? first : second;
        }
    }

    /** Gives up to so many rows after a pair, or from the start. */
    interface Rows {
        List<VersionRow> after(@Nullable Pair pair, int limit);
    }

    private static final int MIN_FETCH = 100;

    private VersionPairs() {}

    /** At least {@code wanted} entries, unless the rows end first. A pair need not give one. */
    static <E> List<E> collect(
            Rows source, Function<VersionRow, Object> owner, Function<Pair, Optional<E>> entry, int wanted) {
        List<E> found = new ArrayList<>();
        int fetch = Math.max(2 * wanted, MIN_FETCH);
        Pair pair = null;
        for (boolean more = true; more && found.size() < wanted; ) {
            Deque<VersionRow> rows = new ArrayDeque<>(source.after(pair, fetch));
            more = rows.size() == fetch;
            // The last row of a full fetch may lack its second, and is left for the next.
            while (rows.size() > (more ? 1 : 0)) {
                VersionRow first = rows.removeFirst();
                boolean both = !rows.isEmpty() && owner.apply(rows.getFirst()).equals(owner.apply(first));
                pair = new Pair(first, both ? rows.removeFirst() : null);
                entry.apply(pair).ifPresent(found::add);
            }
        }
        return found;
    }
}
