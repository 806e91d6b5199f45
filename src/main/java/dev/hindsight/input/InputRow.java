package dev.hindsight.input;

import dev.hindsight.model.RowError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One data row, with a canonical value for each slot of its {@link RowSpec}. */
public final class InputRow {

    /** Stands for a slot that the row has no field for, or whose field is among the row's errors. */
    public static final Object OMITTED = new Object();

    private final long number;
    private final @Nullable Object[] values;
    private final List<RowError> errors;

    public InputRow(long number, @Nullable Object[] values, List<RowError> errors) {
        this.number = number;
        this.values = values;
        this.errors = errors;
    }

    /** Counted from 1 among the data rows. */
    public long number() {
        return number;
    }

    /** Whether the row has a readable field for the slot, even a null one. */
    public boolean has(int slot) {
        return values[slot] != OMITTED;
    }

    public @Nullable Object value(int slot) {
        return has(slot) ? values[slot] : null;
    }

    /** The values that do not fit their slots, under the slots' names, or what is wrong with the row as a whole. */
    public List<RowError> errors() {
        return errors;
    }
}
