package dev.hindsight.load.stage;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.util.List;

/** Finds the number that was given to a row by its raw hash, in a few arrays however many rows there are. */
final class RawHashTable {
    static final int NONE = -1;

    /** Two for each number. Those of a number that has no hash are zeros. */
    private final long[] hashes;

    /** Each holds a number plus one, or zero. A taken slot sends the search on to the next. */
    private final int[] slots;

    private int lastFound = NONE;

    /** Keeps the compiler from dropping reads whose only purpose is to fill the processor's cache. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    RawHashTable(int numbers) {
        hashes = new long[2 * numbers + 2];
        slots = new int[2 * numbers + 1];
    }

    static long bytesFor(long numbers) {
        return 2 * numbers * (Long.BYTES + Integer.BYTES);
    }

    void put(HashValue128 hash, int number) {
        hashes[2 * number] = hash.getMostSignificantBits();
        hashes[2 * number + 1] = hash.getLeastSignificantBits();
    }

    /** Follows the last {@link #put}. In a loop of its own, the processor waits for several slots at once. */
    void index() {
        for (int number = 0; number < hashes.length / 2; number++) {
            if (hashes[2 * number] != 0 || hashes[2 * number + 1] != 0) {
                int slot = firstSlotOf(hashes[2 * number + 1]);
                while (slots[slot] != 0) {
                    slot = after(slot);
                }
                slots[slot] = number + 1;
            }
        }
    }

    /** The next number is tried first, since a file in key order then never waits for a fetch from main memory. */
    int find(HashValue128 hash) {
        if (has(lastFound + 1, hash)) {
            return ++lastFound;
        }
        for (int slot = firstSlotOf(hash.getLeastSignificantBits()); slots[slot] != 0; slot = after(slot)) {
            if (has(slots[slot] - 1, hash)) {
                lastFound = slots[slot] - 1;
                return lastFound;
            }
        }
        return NONE;
    }

    /**
     * Reads what {@link #find} will need for these. In a shuffled file each search would wait twice for main memory. In
     * loops with no branch on what they read, the processor waits for many at once.
     */
    void prefetch(List<HashValue128> next) {
        if (next.isEmpty() || has(lastFound + 1, next.get(0))) {
            return;
        }
        int[] taken = new int[2 * next.size()];
        for (int index = 0; index < next.size(); index++) {
            int slot = firstSlotOf(next.get(index).getLeastSignificantBits());
            taken[2 * index] = slots[slot];
            taken[2 * index + 1] = slots[after(slot)];
        }
        for (int numberPlusOne : taken) {
            prefetched += hashes[2 * Math.max(numberPlusOne - 1, 0)];
        }
    }

    private boolean has(int number, HashValue128 hash) {
        return hashes[2 * number] == hash.getMostSignificantBits()
                && hashes[2 * number + 1] == hash.getLeastSignificantBits();
    }

    private int firstSlotOf(long bits) {
        return (int) (((bits >>> Integer.SIZE) * slots.length) >>> Integer.SIZE);
    }

    private int after(int slot) {
        return slot + 1 == slots.length ? 0 : slot + 1;
    }
}
