package dev.hindsight.input.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Whole numbers as {@code DELTA_BINARY_PACKED}: blocks of differences, in miniblocks that each have a bit width. */
final class Deltas {

    private final ByteBuffer in;
    private final int miniblocks;
    private final int miniblockSize;
    private final long count;
    private long given;
    private long value;
    private long leastDelta;
    private ByteBuffer widths = ByteBuffer.allocate(0);
    private int width;
    private int leftInMiniblock;
    private long bit;

    Deltas(ByteBuffer in) {
        this.in = in;
        int blockSize = Math.toIntExact(Bits.varint(in));
        miniblocks = Math.toIntExact(Bits.varint(in));
        miniblockSize = blockSize / miniblocks;
        count = Bits.varint(in);
        value = Bits.zigzag(in);
        if (miniblocks < 0 || miniblockSize <= 0) {
            throw new IllegalArgumentException("A miniblock is empty");
        }
    }

    /** Starts on the numbers at the buffer's position, and moves the buffer on to whatever follows them. */
    static Deltas take(ByteBuffer in) {
        var numbers = new Deltas(in.slice().order(ByteOrder.LITTLE_ENDIAN));
        var skipped = new Deltas(in);
        for (long passed = 1; passed < skipped.count; passed += skipped.miniblockSize) {
            skipped.startMiniblock();
        }
        return numbers;
    }

    long next() {
        if (Objects.checkIndex(given++, count) > 0) {
            if (leftInMiniblock == 0) {
                startMiniblock();
            }
            leftInMiniblock--;
            value += leastDelta + (width == 0 ? 0 : Bits.at(in, bit, width));
            bit += width;
        }
        return value;
    }

    private void startMiniblock() {
        if (!widths.hasRemaining()) {
            leastDelta = Bits.zigzag(in);
            widths = Bits.take(in, miniblocks);
        }
        width = Objects.checkIndex(widths.get(), Long.SIZE + 1);
        leftInMiniblock = miniblockSize;
        bit = (long) Byte.SIZE * in.position();
        in.position((int) Math.min(in.limit(), in.position() + (long) miniblockSize * width / Byte.SIZE));
    }
}
