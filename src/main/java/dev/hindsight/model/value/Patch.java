package dev.hindsight.model.value;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a row says of a dimension's columns, by position. It may say nothing of some, which differs from null. */
public final class Patch implements StateChange {

    private static final Object UNSAID = new Object();

    private final @Nullable Object[] values;

    /** Makes a patch that says nothing yet. */
    public Patch(int columns) {
        values = new Object[columns];
        Arrays.fill(values, UNSAID);
    }

    public int size() {
        return values.length;
    }

    public void say(int position, @Nullable Object value) {
        values[position] = value;
    }

    /** Replaces by null each value that the patch has at these positions. */
    public void empty(int[] positions) {
        for (int position : positions) {
            if (says(position)) {
                values[position] = null;
            }
        }
    }

    public boolean says(int position) {
        return values[position] != UNSAID;
    }

    public @Nullable Object get(int position) {
        return says(position) ? values[position] : null;
    }

    /** Also says what an earlier patch said of the columns that this one leaves alone. */
    public void inherit(Patch earlier) {
        for (int position = 0; position < values.length; position++) {
            if (!says(position)) {
                values[position] = earlier.values[position];
            }
        }
    }

    public boolean changesNothingIn(Values current) {
        for (int position = 0; position < values.length; position++) {
            if (says(position) && !Objects.equals(values[position], current.get(position))) {
                return false;
            }
        }
        return true;
    }

    /** The earlier values with this patch's laid over them, in the columns that are marked by position. */
    public Values over(Values before, boolean[] columns) {
        @Nullable Object[] after = before.toArray(values.length);
        for (int position = 0; position < after.length; position++) {
            if (columns[position] && says(position)) {
                after[position] = values[position];
            }
        }
        return new Values(after);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Patch that && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }
}
