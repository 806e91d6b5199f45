package dev.hindsight.history;

import dev.hindsight.model.Patch;
import dev.hindsight.model.Tick;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What one load says about one member at one time.
 *
 * @param values null for deleted
 * @param ownTime the hint that a full row may carry
 */
public record Observation(
        Position position,
        long row,
        @Nullable Patch values,
        @Nullable Tick ownTime) {

    public static final Comparator<Observation> ORDER =
            Comparator.comparing(Observation::position).thenComparingLong(Observation::row);
}
