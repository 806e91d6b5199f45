package dev.hindsight.model.value;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Canonical values by position. Equal when they mean the same. */
public final class Values {

    private static final long OBJECT_BYTES = 40;

    private final @Nullable Object[] values;

    /** The values keep the array, which the caller must not change afterwards. */
    public Values(@Nullable Object[] values) {
        this.values = values;
    }

    public @Nullable Object get(int position) {
        return values[position];
    }

    public int size() {
        return values.length;
    }

    /** A copy to build other values from, padded with nulls. */
    public @Nullable Object[] toArray(int size) {
        return Arrays.copyOf(values, size);
    }

    /** About how much heap the values take, at most. */
    public long weight() {
        long weight = 0;
        for (Object value : values) {
            weight += weightOf(value);
        }
        return weight;
    }

    public static long weightOf(@Nullable Object value) {
        if (value instanceof String || value instanceof JsonValue) {
            return OBJECT_BYTES + (long) Character.BYTES * value.toString().length();
        }
        if (value instanceof BigDecimal decimal) {
            return OBJECT_BYTES + decimal.precision() + Math.abs(decimal.scale());
        }
        return value == null ? Integer.BYTES : OBJECT_BYTES;
    }

    public boolean agreesWith(Values other, int[] positions) {
        for (int position : positions) {
            if (!Objects.equals(values[position], other.values[position])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Values that && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
