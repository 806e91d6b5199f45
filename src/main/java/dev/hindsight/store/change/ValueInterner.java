package dev.hindsight.store.change;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import dev.hindsight.store.HugeValues;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of one read share their equal values. A text that a member carries through a thousand versions comes
 * from the database a thousand times, and must not take its room as often.
 */
public final class ValueInterner {

    static final long ROW_BYTES = 400;
    /** Smaller values are shared only with the row before, which needs no table. */
    private static final long LARGE_VALUE = 256;

    private final HugeValues huge;
    private final Map<Object, Object> large = new HashMap<>();
    private @Nullable Object[] previous = {};
    private @Nullable VersionRow previousRow;
    private long weight;

    public ValueInterner(HugeValues huge) {
        this.huge = huge;
    }

    /** Replaces each value that an earlier row had. */
    public void share(@Nullable Object[] values) {
        weight += ROW_BYTES + (long) Integer.BYTES * values.length;
        for (int position = 0; position < values.length; position++) {
            Object value = values[position];
            if (position < previous.length && Objects.equals(value, previous[position])) {
                values[position] = previous[position];
            } else if (value != null) {
                values[position] = shared(value);
            }
        }
        previous = values;
    }

    /** The row, with the key and times of the row before where they are equal. A key may take a kilobyte. */
    VersionRow shareKeyAndTimes(VersionRow row) {
        VersionRow before = previousRow;
        previousRow = row;
        if (before == null || !before.member().equals(row.member())) {
            weight += row.member().bytes().length;
            return row;
        }
        Version own = row.version();
        Tick from = either(before.version().validTo(), own.validFrom());
        Tick livingFrom = from.equals(own.livingFrom()) ? from : own.livingFrom();
        previousRow = new VersionRow(
                before.member(),
                row.surrogateKey(),
                either(from, row.issuedFrom()),
                new Version(own.number(), from, own.validTo(), own.deletedAt(), livingFrom, own.cells()),
                either(before.addedAt(), row.addedAt()),
                Objects.equals(before.updatedAt(), row.updatedAt()) ? before.updatedAt() : row.updatedAt(),
                row.writtenRevision());
        return previousRow;
    }

    private static <T> T either(T held, T wanted) {
        return held.equals(wanted) ? held : wanted;
    }

    private Object shared(Object value) {
        long own = Values.weightOf(value);
        if (own < LARGE_VALUE) {
            weight += own;
            return value;
        }
        Object earlier = large.get(value);
        if (earlier != null) {
            return earlier;
        }
        Object first = huge.share(value);
        large.put(first, first);
        weight += own;
        return first;
    }

    /** The heap that all the rows so far take. */
    long weight() {
        return weight;
    }
}
