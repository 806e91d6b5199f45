package dev.hindsight.input.value;

import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which of two ways of writing a column follows: day or month first, decimal point or comma. The first value that
 * only one way can read decides for the whole column, and a value that contradicts it is refused.
 *
 * @param <W> the way of writing
 * @param <V> the value
 */
public final class Convention<W, V> {

    /**
     * The two ways, and how to read in each.
     *
     * @param reading gives null for text that cannot be read in the given way
     * @param undecided why a value that both ways read, differently, is refused
     * @param contradicted why a value that only the other way reads is refused
     */
    record Choice<W, V>(
            W first, W second, BiFunction<String, W, @Nullable V> reading, String undecided, String contradicted) {}

    /** The rest of the batch, for when a value cannot be read by itself. */
    public interface Lookahead {
        Lookahead NONE = rows -> false;

        /** Whether any column has turned out to be written in the other way than this one. */
        default boolean departsFrom(Object way) {
            return false;
        }

        /** Lets every column witness one more row. False at the end, or once this many have been looked at. */
        boolean advance(long rows);
    }

    /** How far to look for a reason to doubt a presumption. A later value that contradicts it is refused instead. */
    private static final long ROWS_TO_DOUBT = 10_000;

    private final Choice<W, V> choice;
    private final Lookahead lookahead;
    private final boolean isStated;
    private @Nullable W decided;
    /** Whether a value has been seen that the two ways read differently. */
    private boolean matters;

    Convention(Choice<W, V> choice, @Nullable W stated, Lookahead lookahead) {
        this.choice = choice;
        this.isStated = stated != null;
        this.decided = stated;
        this.lookahead = lookahead;
    }

    /**
     * Null if neither way can read the text.
     *
     * @param presumed the way to take where no value decides and no other column speaks against it, if any
     */
    @Nullable
    V read(String text, @Nullable W presumed) {
        W way = decided;
        if (way == null) {
            V first = readAs(text, choice.first());
            V second = readAs(text, choice.second());
            learn(first, second);
            if (first == null || second == null || first.equals(second)) {
                return first == null ? second : first;
            }
            way = decide(presumed);
        }
        V value = readAs(text, way);
        if (value == null && readAs(text, way.equals(choice.first()) ? choice.second() : choice.first()) != null) {
            throw new UnfitValue(
                    choice.contradicted(),
                    isStated || !mattersAnywhere() ? UnfitValue.Reach.ITS_ROW : UnfitValue.Reach.THE_BATCH);
        }
        return value;
    }

    void witness(String text) {
        if (decided == null || !(isStated || matters)) {
            learn(readAs(text, choice.first()), readAs(text, choice.second()));
        }
    }

    Optional<W> decided() {
        return Optional.ofNullable(decided);
    }

    boolean departsFrom(Object way) {
        return decided != null && !decided.equals(way);
    }

    private void learn(@Nullable V first, @Nullable V second) {
        if (first != null && second != null) {
            matters |= !first.equals(second);
        } else if (decided == null && (first != null || second != null)) {
            decided = first == null ? choice.second() : choice.first();
        }
    }

    /** The value that decided may be the stray one, and would then have turned these. */
    private boolean mattersAnywhere() {
        boolean more = true;
        while (!matters && more) {
            more = lookahead.advance(Long.MAX_VALUE);
        }
        return matters;
    }

    private W decide(@Nullable W presumed) {
        long rows = presumed == null ? Long.MAX_VALUE : ROWS_TO_DOUBT;
        while (decided == null) {
            if (!lookahead.advance(rows)) {
                if (presumed == null || lookahead.departsFrom(presumed)) {
                    throw new UnfitValue(choice.undecided());
                }
                decided = presumed;
            }
        }
        return decided;
    }

    private @Nullable V readAs(String text, W way) {
        return choice.reading().apply(text, way);
    }
}
