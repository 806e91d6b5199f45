package dev.hindsight.model.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing, big-endian buffer. */
public final class ByteWriter {

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private static final int FIRST_CAPACITY = 64;
    private static final int KEPT_CAPACITY = 1 << 20;

    private byte[] buffer = new byte[FIRST_CAPACITY];
    private int size;

    public ByteWriter int8(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
        return this;
    }

    public ByteWriter int16(int value) {
        return int8(value >> 8).int8(value);
    }

    public ByteWriter int32(int value) {
        reserve(Integer.BYTES);
        INT.set(buffer, size, value);
        size += Integer.BYTES;
        return this;
    }

    public ByteWriter int64(long value) {
        reserve(Long.BYTES);
        LONG.set(buffer, size, value);
        size += Long.BYTES;
        return this;
    }

    /**
     * Writes a zigzag varint, seven bits a byte with the low bits first, so that small numbers of either sign are
     * short.
     */
    public ByteWriter varint(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            buffer[size++] = (byte) (rest | 0x80);
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    public ByteWriter bytes(byte[] bytes) {
        return bytes(bytes, 0, bytes.length);
    }

    public ByteWriter bytes(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, buffer, size, to - from);
        size += to - from;
        return this;
    }

    public ByteWriter sized(byte[] bytes) {
        return varint(bytes.length).bytes(bytes);
    }

    public int size() {
        return size;
    }

    /** The content without a copy, valid until the next write. */
    public ByteBuffer view() {
        return ByteBuffer.wrap(buffer, 0, size);
    }

    public void clear() {
        size = 0;
        // One very wide row must not leave its room taken for the rest of a load.
        if (buffer.length > KEPT_CAPACITY) {
            buffer = new byte[FIRST_CAPACITY];
        }
    }

    /** Returns the content and starts afresh. */
    public byte[] drain() {
        byte[] content = Arrays.copyOf(buffer, size);
        clear();
        return content;
    }

    private void reserve(int more) {
        if (size + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(buffer.length * 2, size + more + FIRST_CAPACITY));
        }
    }
}
