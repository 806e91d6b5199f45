package dev.hindsight.model.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** Reads what a {@link ByteWriter} wrote. */
public final class ByteReader {

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] buffer;
    private int position;

    public ByteReader(byte[] buffer) {
        this.buffer = buffer;
    }

    public boolean hasMore() {
        return position < buffer.length;
    }

    /** Reads one byte, as an unsigned number. */
    public int int8() {
        return buffer[position++] & 0xFF;
    }

    public int int32() {
        return (int) INT.get(buffer, skip(Integer.BYTES));
    }

    public long int64() {
        return (long) LONG.get(buffer, skip(Long.BYTES));
    }

    public long varint() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer[position++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    public byte[] sized() {
        return bytes((int) varint());
    }

    public int position() {
        return position;
    }

    /** Does not move on. */
    public long int64At(int index) {
        return (long) LONG.get(buffer, index);
    }

    public byte[] bytes(int count) {
        int start = skip(count);
        return Arrays.copyOfRange(buffer, start, position);
    }

    public String sizedText() {
        int start = skip((int) varint());
        return new String(buffer, start, position - start, StandardCharsets.UTF_8);
    }

    /** The text before the next zero byte, which is read too. */
    public String terminatedText() {
        int start = position;
        while (buffer[position] != 0) {
            position++;
        }
        return new String(buffer, start, position++ - start, StandardCharsets.UTF_8);
    }

    /** Reads so many bytes if they are all zero, and says whether they were. */
    public boolean skipZeros(int count) {
        for (int index = position; index < position + count; index++) {
            if (buffer[index] != 0) {
                return false;
            }
        }
        position += count;
        return true;
    }

    /** Passes over so many bytes, and tells where they start. */
    public int skip(int count) {
        int start = position;
        position += count;
        // A copy of a range would be padded with zeros, and so hide that stored bytes are cut short.
        Objects.checkFromToIndex(start, position, buffer.length);
        return start;
    }
}
