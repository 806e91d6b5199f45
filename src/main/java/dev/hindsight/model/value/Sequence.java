package dev.hindsight.model.value;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row's place in a change log: whole numbers of any size, compared in turn. Its bytes sort as its numbers do, in Java
 * and in SQL. They are stored, so the encoding must never change.
 *
 * <p>Where a stream starts, the numbers do not tell the whole order. There they are followed by the time at which the
 * row was read from its database.
 */
public final class Sequence implements Comparable<Sequence> {

    /** Comes before every other sequence. */
    public static final Sequence LOWEST = new Sequence(new byte[0]);

    private static final int ZERO_LENGTH = 0x8000;

    /** Marks a time of reading. It stands where a part's length would, and is lower than any length. */
    private static final int READ_TIME = 0;

    private final byte[] bytes;

    /** The sequence keeps the array, which the caller must not change afterwards. */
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

    /** This sequence, for a row that was read at that time. Only milliseconds are kept. */
    public Sequence readAt(Instant time) {
        return new Sequence(new ByteWriter()
                .bytes(bytes)
                .int16(READ_TIME)
                .int64(time.toEpochMilli())
                .drain());
    }

    public List<BigInteger> parts() {
        return decode().parts();
    }

    public @Nullable Instant readTime() {
        return decode().readTime();
    }

    /**
     * Whether the row is from the snapshot that starts a stream. Such a sequence has one part, and then its time of
     * reading.
     */
    public boolean isOfFirstSnapshot() {
        // Every row with a sequence is asked, so nothing is decoded.
        var in = new ByteReader(bytes);
        int afterFirstPart = Short.BYTES + Math.abs(header(in) - ZERO_LENGTH);
        return bytes.length > afterFirstPart && bytes[afterFirstPart] == READ_TIME;
    }

    /** The sequence's own array, which the caller must not change. */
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

    /** The sequence's parts, joined by colons. A time of reading follows an {@code @}, in milliseconds since 1970. */
    @Override
    public String toString() {
        Instant read = readTime();
        return parts().stream().map(BigInteger::toString).collect(Collectors.joining(":"))
                + (read == null ? "" : "@" + read.toEpochMilli());
    }

    private record Decoded(List<BigInteger> parts, @Nullable Instant readTime) {}

    private Decoded decode() {
        List<BigInteger> parts = new ArrayList<>();
        for (var in = new ByteReader(bytes); in.hasMore(); ) {
            int header = header(in);
            if (header == READ_TIME) {
                return new Decoded(parts, Instant.ofEpochMilli(in.int64()));
            }
            parts.add(new BigInteger(in.bytes(Math.abs(header - ZERO_LENGTH))));
        }
        return new Decoded(parts, null);
    }

    private static int header(ByteReader in) {
        return in.int8() << Byte.SIZE | in.int8();
    }
}
