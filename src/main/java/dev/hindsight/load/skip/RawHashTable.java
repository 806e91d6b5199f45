package dev.hindsight.load.skip;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.Tuning;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;

/**
 * Finds the number of a memo's entry by its raw hash. It takes 24 bytes an entry: on the heap within a load's ordinary share,
 * and otherwise in a mapped temporary file, so that the heap does not limit the number of members.
 */
final class RawHashTable implements AutoCloseable {

    static final int NONE = -1;

    /** The hashes of this many entries fit in one buffer. Later entries are never found, so their rows are always parsed. */
    private static final int MAX_ENTRIES = Integer.MAX_VALUE / (2 * Long.BYTES) - 1;

    private final TemporaryFile file = new TemporaryFile();
    private final int entries;

    /** Each entry has two longs here, which are zeros if it has no hash. A spare pair lets {@link #find} look past the last. */
    private final LongBuffer hashes;

    /** Each holds an entry's number plus one, or zero. A taken slot sends the search on to the next. */
    private final IntBuffer slots;

    private int lastFound = NONE;
    private boolean isInOrder = true;

    /** Keeps the compiler from dropping reads whose only purpose is to fill the processor's cache. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    RawHashTable(int entries, Tuning tuning) {
        this.entries = Math.min(entries, MAX_ENTRIES);
        int longs = 2 * this.entries + 2;
        int slotCount = 2 * this.entries + 1;
        if ((long) longs * Long.BYTES + (long) slotCount * Integer.BYTES
                <= 2 * tuning.chunkBytes().toBytes()) {
            hashes = LongBuffer.allocate(longs);
            slots = IntBuffer.allocate(slotCount);

        } else {
            hashes = file.mapZeros(longs * Long.BYTES).asLongBuffer();
            slots = file.mapZeros(slotCount * Integer.BYTES).asIntBuffer();
        }
    }

    void put(int entry, HashValue128 hash) {
        if (entry < entries) {
            hashes.put(2 * entry, hash.getMostSignificantBits()).put(2 * entry + 1, hash.getLeastSignificantBits());
        }
    }

    /** Must be called after the last {@link #put}. Filling the slots in a loop of its own lets their cache misses overlap. */
    void index() {
        for (int entry = 0; entry < entries; entry++) {
            if (hashes.get(2 * entry) != 0 || hashes.get(2 * entry + 1) != 0) {
                int slot = firstSlotOf(hashes.get(2 * entry + 1));
                while (slots.get(slot) != 0) {
                    slot = after(slot);
                }
                slots.put(slot, entry + 1);
            }
        }
    }

    /** The next entry is tried first, since a file in key order then never waits for a fetch from main memory. */
    int find(HashValue128 hash) {
        isInOrder = has(lastFound + 1, hash);
        if (isInOrder) {
            return ++lastFound;
        }
        for (int slot = firstSlotOf(hash.getLeastSignificantBits()); slots.get(slot) != 0; slot = after(slot)) {
            if (has(slots.get(slot) - 1, hash)) {
                lastFound = slots.get(slot) - 1;
                return lastFound;
            }
        }
        return NONE;
    }

    /** Whether the last hash was found right after the one before it. */
    boolean isInOrder() {
        return isInOrder;
    }

    /**
     * Reads what {@link #find} will need for these. In a shuffled file each search would wait twice for main memory. In
     * loops with no branch on what they read, the processor waits for many at once.
     */
    void prefetch(List<HashValue128> next) {
        int[] taken = new int[2 * next.size()];
        for (int index = 0; index < next.size(); index++) {
            int slot = firstSlotOf(next.get(index).getLeastSignificantBits());
            taken[2 * index] = slots.get(slot);
            taken[2 * index + 1] = slots.get(after(slot));
        }
        for (int entryPlusOne : taken) {
            prefetched += hashes.get(2 * Math.max(entryPlusOne - 1, 0));
        }
    }

    /** Puts the number of the row that had the entry's hash in the place of that hash, so that no second row finds it. */
    void take(int entry, long row) {
        hashes.put(2 * entry, row);
    }

    int rowThatTook(int entry) {
        return Math.toIntExact(hashes.get(2 * entry));
    }

    @Override
    public void close() {
        file.close();
    }

    private boolean has(int entry, HashValue128 hash) {
        return hashes.get(2 * entry) == hash.getMostSignificantBits()
                && hashes.get(2 * entry + 1) == hash.getLeastSignificantBits();
    }

    private int firstSlotOf(long bits) {
        return (int) (((bits >>> Integer.SIZE) * slots.capacity()) >>> Integer.SIZE);
    }

    private int after(int slot) {
        return slot + 1 == slots.capacity() ? 0 : slot + 1;
    }
}
