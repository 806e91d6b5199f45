package dev.hindsight.input.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds a byte eight at a time, which the JDK does only within strings. */
final class ByteSearch {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = LOW_BITS << 7;

    private ByteSearch() {}

    /** Gives {@code to} if the ASCII character is not in the range. */
    static int indexOf(byte[] bytes, char wanted, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long zeroWhereEqual = (long) WORD.get(bytes, at) ^ (wanted * LOW_BITS);
            // Subtracting one sets the high bit of a zero byte, and of no byte below the first such.
            long found = (zeroWhereEqual - LOW_BITS) & ~zeroWhereEqual & HIGH_BITS;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }
}
