package dev.hindsight.random.scenario;

import java.util.Comparator;

/**
 * A row's place in a change log. A part that it lacks is {@link #NO_PART}, and sorts first.
 *
 * @param commit its first number
 * @param change its second: where the change was written
 * @param readAt when it was read, which only the rows at a stream's start say
 */
public record Sequence(int commit, int change, int readAt) implements Comparable<Sequence> {

    public static final int NO_PART = -1;

    /** A row without a sequence comes before all that have one. */
    public static final Sequence NONE = of(NO_PART);

    private static final Comparator<Sequence> ORDER = Comparator.comparingInt(Sequence::commit)
            .thenComparingInt(Sequence::change)
            .thenComparingInt(Sequence::readAt);

    public static Sequence of(int commit) {
        return new Sequence(commit, NO_PART, NO_PART);
    }

    public boolean isOfFirstSnapshot() {
        return change == NO_PART && readAt != NO_PART;
    }

    @Override
    public int compareTo(Sequence other) {
        return ORDER.compare(this, other);
    }
}
