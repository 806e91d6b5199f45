package dev.hindsight.model.value;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A member's business key as {@code KeyCodec} encodes it. Keys order as their values do, in Java and in SQL. */
public final class MemberKey implements Comparable<MemberKey> {

    /** Sorts before every member's key. */
    public static final MemberKey LOWEST = new MemberKey(new byte[0]);

    private final byte[] bytes;

    /** The first eight bytes, which settle most comparisons without a look at the array. */
    private final long head;

    /** The key keeps the array, which the caller must not change afterwards. */
    public MemberKey(byte[] bytes) {
        this.bytes = bytes;
        head = new ByteReader(bytes.length < Long.BYTES ? Arrays.copyOf(bytes, Long.BYTES) : bytes).int64();
    }

    /** The key's own array, which the caller must not change. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int compareTo(MemberKey other) {
        return head != other.head ? Long.compareUnsigned(head, other.head) : Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MemberKey that && head == that.head && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        // Arrays.hashCode multiplies by 31, under which consecutive integers collide eightfold.
        int hash = 0;
        for (byte next : bytes) {
            hash = hash * 257 + next;
        }
        return hash;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
