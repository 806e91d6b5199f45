package dev.hindsight.input.value;

import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.input.spec.ConventionMemory.Decision;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of two ways of writing a column follows: day or month first, decimal point or comma. The first value that
 * only one way can read decides for the whole column, and a value that contradicts it is refused. The feed's earlier
 * loads decide where no value does. A batch may depart from them only while no value's meaning has depended on it.
 *
 * @param <W> the way of writing
 * @param <V> the value
 */
public final class Convention<W extends Enum<W>, V> {

    /**
     * The two ways, and how to read in each.
     *
     * @param reading gives null for text that cannot be read in the given way
     * @param mayFitBoth quickly rules out most text that does not have two meanings
     * @param undecided why a value that both ways read, differently, is refused
     * @param contradicted why a value that only the other way reads is refused
     * @param changed why a column that departs from the feed's earlier loads is refused
     */
    record Choice<W, V>(
            W first,
            W second,
            BiFunction<String, W, @Nullable V> reading,
            Predicate<String> mayFitBoth,
            String undecided,
            String contradicted,
            String changed) {}

    /** The rest of the batch, for when a value cannot be read by itself. */
    public interface Lookahead {
        Lookahead NONE = rows -> false;

        /** Whether any column, as far as it has been seen, passes the test. */
        default boolean anyColumn(Predicate<Convention<?, ?>> test) {
            return false;
        }

        /** Lets every column witness one more row. False at the end, or once this many have been looked at. */
        boolean advance(long rows);
    }

    /** So many rows are searched for evidence against a presumed way. Evidence further down refuses the batch instead. */
    private static final long ROWS_TO_DOUBT = 10_000;

    private final Choice<W, V> choice;
    private final Lookahead lookahead;
    private final ConventionMemory memory;
    private final boolean isStated;
    private @Nullable W decided;

    /** Whether a value has been seen that the two ways do not read alike. */
    private boolean waysDiffer;

    /** Whether a value has been seen that both ways read, differently. */
    private boolean hasTwoMeanings;

    /** Whether the way was taken for want of any evidence, and no value has borne it out since. */
    private boolean isPresumed;

    /** The way of the feed's earlier loads. It is looked up when the two ways first differ on a value. */
    private @Nullable W earlier;

    private boolean earlierWasReliedOn;

    Convention(Choice<W, V> choice, @Nullable W stated, Lookahead lookahead, ConventionMemory memory) {
        this.choice = choice;
        this.isStated = stated != null;
        this.decided = stated;
        this.lookahead = lookahead;
        this.memory = memory;
    }

    /**
     * Reads the text in the column's way. Gives null if neither way can read it.
     *
     * @param presumed the way to take where nothing decides and no other column speaks against it, if any
     */
    @Nullable
    V read(String text, @Nullable W presumed) {
        if (mayLearnFrom(text)) {
            V first = readAs(text, choice.first());
            if (!learn(first, readAs(text, choice.second()))) {
                return first;
            }
        }
        W way = decided != null ? decided : decide(presumed);
        if (hasTwoMeanings && hasChanged()) {
            throw new UnfitValue(choice.changed(), UnfitValue.Reach.THE_BATCH);
        }
        V value = readAs(text, way);
        if (value == null && readAs(text, otherThan(way)) != null) {
            throw new UnfitValue(
                    !isStated && way.equals(earlier) ? choice.changed() : choice.contradicted(),
                    isStated || !hasTwoMeaningsAnywhere() ? UnfitValue.Reach.ITS_ROW : UnfitValue.Reach.THE_BATCH);
        }
        return value;
    }

    void witness(String text) {
        if (mayLearnFrom(text)) {
            learn(readAs(text, choice.first()), readAs(text, choice.second()));
        }
    }

    /**
     * The column's way, and whether a value of this batch has relied on it. It is empty until some value reads differently in
     * the two ways, even if an option states the way.
     */
    Optional<Decision> decision() {
        return waysDiffer && decided != null
                ? Optional.of(new Decision(decided.name(), hasTwoMeanings))
                : Optional.empty();
    }

    /** The reason to refuse the batch, if this column's way was only presumed and another column has since shown the other. */
    Optional<String> lateDoubt() {
        return isPresumed && decided != null && isInDoubt(decided) ? Optional.of(choice.undecided()) : Optional.empty();
    }

    private boolean mayLearnFrom(String text) {
        return !waysDiffer
                || decided == null
                || (isPresumed
                        ? !choice.mayFitBoth().test(text)
                        : !hasTwoMeanings && choice.mayFitBoth().test(text));
    }

    /** Learns from one value's two readings. Gives false if they are equal, and so tell nothing. */
    private boolean learn(@Nullable V first, @Nullable V second) {
        if (Objects.equals(first, second)) {
            return false;
        }
        if (!waysDiffer) {
            waysDiffer = true;
            earlier = recall();
            earlierWasReliedOn =
                    earlier != null && memory.earlier().orElseThrow().reliedOn();
        }
        hasTwoMeanings |= first != null && second != null;
        isPresumed &= first != null && second != null;
        if (decided != null) {
            settle(decided);
        } else if (earlier != null && earlierWasReliedOn) {
            settle(earlier);
        } else if (first == null || second == null) {
            settle(first == null ? choice.second() : choice.first());
        }
        return true;
    }

    private void settle(W way) {
        decided = way;
        memory.remember(new Decision(way.name(), hasTwoMeanings || (earlierWasReliedOn && way.equals(earlier))));
    }

    private @Nullable W recall() {
        return memory.earlier()
                .flatMap(decision -> Stream.of(choice.first(), choice.second())
                        .filter(way -> way.name().equals(decision.way()))
                        .findFirst())
                .orElse(null);
    }

    private boolean hasChanged() {
        return !isStated && earlier != null && decided != null && !decided.equals(earlier);
    }

    private boolean follows(Object way) {
        return way.equals(decided != null ? decided : recall());
    }

    /** Whether any value of the column has two meanings. The value that decided may be a stray one, and would flip it. */
    private boolean hasTwoMeaningsAnywhere() {
        boolean more = true;
        while (!hasTwoMeanings && more) {
            more = lookahead.advance(Long.MAX_VALUE);
        }
        return hasTwoMeanings;
    }

    private W decide(@Nullable W presumed) {
        W likely = earlier != null ? earlier : presumed;
        long rows = likely == null ? Long.MAX_VALUE : ROWS_TO_DOUBT;
        while (decided == null) {
            if (!lookahead.advance(rows)) {
                if (likely == null || isInDoubt(likely)) {
                    throw new UnfitValue(choice.undecided());
                }
                isPresumed = earlier == null;
                settle(likely);
            }
        }
        return decided;
    }

    /** A column's own past outweighs its neighbours, unless they show that the feed has changed. */
    private boolean isInDoubt(W likely) {
        W other = otherThan(likely);
        return lookahead.anyColumn(column -> (earlier == null || column.hasChanged()) && column.follows(other));
    }

    private W otherThan(W way) {
        return way.equals(choice.first()) ? choice.second() : choice.first();
    }

    private @Nullable V readAs(String text, W way) {
        return choice.reading().apply(text, way);
    }
}
