package dev.hindsight.query.list;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.store.revision.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads rows of which each member, or each key, has one or two in a row: one for each of two times or revisions. */
public final class VersionPairs<E> {

    /** Two rows with one owner. The second is null if the first is alone. */
    public record Pair(VersionRow first, @Nullable VersionRow second) {
        public VersionRow last() {
            return second == null ? first : second;
        }
    }

    /** Gives up to so many rows after a pair, or from the start. */
    public interface Rows {
        RowBatch after(Optional<Pair> pair, int limit);
    }

    /** Rows that are read at once, however short the slice. */
    public static final int MIN_FETCH = 100;

    private final Function<VersionRow, Object> owner;
    private final Function<Pair, Optional<E>> entry;
    private final Function<E, ByteWriter> position;

    /**
     * @param owner what the two rows of a pair have in common
     * @param entry what a pair gives, if anything
     */
    public VersionPairs(
            Function<VersionRow, Object> owner, Function<Pair, Optional<E>> entry, Function<E, ByteWriter> position) {
        this.owner = owner;
        this.entry = entry;
        this.position = position;
    }

    /** Fills a slice that starts with some leading entries, which are no more than the limit. */
    public PagedList.Slice<E> slice(List<E> leading, Rows source, int limit, long maxWeight) {
        List<E> found = new ArrayList<>(leading);
        long room = maxWeight;
        Optional<Pair> last = Optional.empty();
        for (boolean more = true; more; ) {
            RowBatch batch = source.after(last, Math.max(2 * (limit + 1), MIN_FETCH));
            more = batch.hasMore();
            Deque<VersionRow> rows = new ArrayDeque<>(batch.rows());
            // If more follow, the last row may lack its second, and is left for the next batch.
            while (rows.size() > (more ? 1 : 0)) {
                VersionRow first = rows.removeFirst();
                boolean both = !rows.isEmpty() && owner.apply(rows.getFirst()).equals(owner.apply(first));
                var pair = new Pair(first, both ? rows.removeFirst() : null);
                last = Optional.of(pair);
                Optional<E> next = entry.apply(pair);
                if (next.isPresent() && (found.size() == limit || room <= 0)) {
                    return new PagedList.Slice<>(found, position.apply(found.get(found.size() - 1)));
                } else if (next.isPresent()) {
                    found.add(next.get());
                    room -= RowBatch.weightOf(first) + (both ? RowBatch.weightOf(pair.last()) : 0);
                }
            }
        }
        return new PagedList.Slice<>(found, null);
    }
}
