package dev.hindsight.store.erasure;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Hashes of keys in their order, each with a column's id. The first 128 bits tell any two keys apart, so only those are held. */
final class SortedHashes {

    private final long[] high;
    private final long[] low;
    private final int[] columnIds;
    private int size;

    SortedHashes(int capacity) {
        high = new long[capacity];
        low = new long[capacity];
        columnIds = new int[capacity];
    }

    void add(byte[] hash, int columnId) {
        high[size] = highOf(hash);
        low[size] = lowOf(hash);
        columnIds[size++] = columnId;
    }

    Set<Integer> columnIdsOf(byte[] hash) {
        long wanted = highOf(hash);
        int place = Arrays.binarySearch(high, 0, size, wanted);
        if (place < 0) {
            return Set.of();
        }
        while (place > 0 && high[place - 1] == wanted) {
            place--;
        }
        Set<Integer> found = new HashSet<>();
        for (; place < size && high[place] == wanted; place++) {
            if (low[place] == lowOf(hash)) {
                found.add(columnIds[place]);
            }
        }
        return found;
    }

    /** With the sign flipped, the numbers sort as the bytes do. */
    private static long highOf(byte[] hash) {
        return ByteBuffer.wrap(hash).getLong(0) ^ Long.MIN_VALUE;
    }

    private static long lowOf(byte[] hash) {
        return ByteBuffer.wrap(hash).getLong(Long.BYTES);
    }
}
