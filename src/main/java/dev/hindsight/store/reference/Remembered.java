package dev.hindsight.store.reference;

import dev.hindsight.model.value.MemberKey;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is known of some members. All of it is forgotten when it gets too heavy. */
public final class Remembered<V> {

    private static final long ENTRY_BYTES = 200;

    private final Map<MemberKey, V> values = new HashMap<>();
    private final long maxWeight;
    private long weight;

    public Remembered(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    /** The heap of an entry whose value holds one more key like this one. */
    public static long weightOf(MemberKey member) {
        return ENTRY_BYTES + 2L * member.bytes().length;
    }

    public @Nullable V get(MemberKey member) {
        return values.get(member);
    }

    public void put(MemberKey member, V value) {
        if (weight > maxWeight) {
            values.clear();
            weight = 0;
        }
        if (values.put(member, value) == null) {
            weight += weightOf(member);
        }
    }
}
