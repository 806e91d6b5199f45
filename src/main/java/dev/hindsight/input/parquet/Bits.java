package dev.hindsight.input.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The small pieces that Parquet's encodings are made of. All buffers are little-endian. */
final class Bits {

    private Bits() {}

    static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads an unsigned number that is up to 64 bits wide, and starts at any bit of the buffer. */
    static long at(ByteBuffer in, long bit, int width) {
        int index = (int) (bit >>> 3);
        int shift = (int) (bit & 7);
        long value = 0;
        if (shift + width <= Long.SIZE && index <= in.limit() - Long.BYTES) {
            value = in.getLong(index) >>> shift;
        } else {
            for (int filled = -shift; filled < width; filled += Byte.SIZE) {
                long next = in.get(index++) & 0xFF;
                value |= filled < 0 ? next >>> shift : next << filled;
            }
        }
        return width == Long.SIZE ? value : value & ((1L << width) - 1);
    }

    static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = in.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IllegalArgumentException("A number has no end");
    }

    static long zigzag(ByteBuffer in) {
        long value = varint(in);
        return (value >>> 1) ^ -(value & 1);
    }

    /** Takes the next bytes as a buffer of their own. */
    static ByteBuffer take(ByteBuffer in, int length) {
        ByteBuffer taken = in.slice(in.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        in.position(in.position() + length);
        return taken;
    }

    /** Takes a length, and then that many bytes. */
    static ByteBuffer takeSized(ByteBuffer in) {
        return take(in, in.getInt());
    }
}
