package dev.hindsight.store;

import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;

/**
 * Keeps one copy of each huge value that is in use, whether it was read from the journal or from a version. Java gives
 * such a value whole regions of its heap, and so up to twice its size, which leaves no room for a second copy.
 */
public final class HugeValues {

    private static final long HUGE_VALUE = 128 * 1024;

    private final Map<Object, WeakReference<Object>> inUse = new WeakHashMap<>();

    /** The value, or an equal one that is in use already. */
    public Object share(Object value) {
        if (Values.weightOf(value) < HUGE_VALUE) {
            return value;
        }
        WeakReference<Object> known = inUse.computeIfAbsent(value, WeakReference::new);
        return Objects.requireNonNullElse(known.get(), value);
    }

    public void shareAll(Patch values, int columns) {
        for (int position = 0; position < columns; position++) {
            Object value = values.get(position);
            if (value != null) {
                values.say(position, share(value));
            }
        }
    }
}
