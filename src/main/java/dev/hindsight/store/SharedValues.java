package dev.hindsight.store;

import dev.hindsight.model.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of one read share their equal values. A text that a member carries through a thousand versions comes
 * from the database a thousand times, and must not take its room as often.
 */
final class SharedValues {

    private static final long ROW_BYTES = 400;
    /** Smaller values are shared only with the row before, which needs no table. */
    private static final long LARGE_VALUE = 256;

    private final Map<Object, Object> large = new HashMap<>();
    private @Nullable Object[] previous = {};
    private long weight;

    /** Replaces each value that an earlier row had. */
    void share(@Nullable Object[] values) {
        weight += ROW_BYTES + (long) Integer.BYTES * values.length;
        for (int position = 0; position < values.length; position++) {
            Object value = values[position];
            if (position < previous.length && Objects.equals(value, previous[position])) {
                values[position] = previous[position];
            } else if (value != null) {
                long own = Values.weightOf(value);
                Object earlier = own < LARGE_VALUE ? null : large.putIfAbsent(value, value);
                values[position] = earlier == null ? value : earlier;
                weight += earlier == null ? own : 0;
            }
        }
        previous = values;
    }

    /** The heap that all the rows so far take. */
    long weight() {
        return weight;
    }
}
