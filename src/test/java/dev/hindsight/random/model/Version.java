package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One row of the dimension. The model numbers its keys by itself, and 0 is a key not given yet. */
public record Version(
        int key,
        int member,
        int number,
        Instant start,
        Instant end,
        @Nullable Instant deletedAt,
        boolean inferred,
        Values attributes,
        Values previous,
        Values current) {

    public boolean isValidAt(Instant time) {
        return !start.isAfter(time) && time.isBefore(end);
    }

    boolean overlaps(Version other) {
        return start.isBefore(other.end) && other.start.isBefore(end);
    }

    public Version withKey(int given) {
        return new Version(given, member, number, start, end, deletedAt, inferred, attributes, previous, current);
    }

    Version changing(UnaryOperator<Values> change) {
        return new Version(
                key,
                member,
                number,
                start,
                end,
                deletedAt,
                inferred,
                change.apply(attributes),
                change.apply(previous),
                change.apply(current));
    }
}
