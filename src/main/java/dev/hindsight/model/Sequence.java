package dev.hindsight.model;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A row's place in a change log: whole numbers of any size, compared in turn. Its bytes sort as its numbers do, in Java
 * and in SQL. They are stored, so the encoding must never change.
 */
public final class Sequence implements Comparable<Sequence> {

    private static final int ZERO_LENGTH = 0x8000;

    private final byte[] bytes;

    /** Takes the array over. */
    public Sequence(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Each part is its length and then its two's complement. Lengths count downwards for negative numbers. */
    public static Sequence of(List<BigInteger> parts) {
        var out = new ByteWriter();
        for (BigInteger part : parts) {
            byte[] digits = part.toByteArray();
            out.int16(ZERO_LENGTH + (part.signum() < 0 ? -digits.length : digits.length))
                    .bytes(digits);
        }
        return new Sequence(out.drain());
    }

    /** Not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int compareTo(Sequence other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sequence that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Its parts, joined by colons. */
    @Override
    public String toString() {
        var parts = new StringJoiner(":");
        for (var in = new ByteReader(bytes); in.hasMore(); ) {
            int length = (in.int8() << Byte.SIZE | in.int8()) - ZERO_LENGTH;
            parts.add(new BigInteger(in.bytes(Math.abs(length))).toString());
        }
        return parts.toString();
    }
}
