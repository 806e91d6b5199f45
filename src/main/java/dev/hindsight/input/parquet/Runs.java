package dev.hindsight.input.parquet;

import java.nio.ByteBuffer;
import java.util.Objects;

/** Parquet's hybrid of repeated and bit-packed runs, which holds levels, booleans and positions in a dictionary. */
final class Runs {

    private final ByteBuffer in;
    private final int width;
    private long left;
    private boolean packed;
    private long bit;
    private int repeated;

    Runs(ByteBuffer in, int width) {
        this.in = in;
        this.width = Objects.checkIndex(width, Integer.SIZE + 1);
    }

    /** Levels take as many bits as the highest needs. If that is 0, nothing is stored. */
    static Runs ofLevels(ByteBuffer in, int highest) {
        return new Runs(in, Integer.SIZE - Integer.numberOfLeadingZeros(highest));
    }

    int next() {
        if (width == 0) {
            return 0;
        }
        while (left == 0) {
            startRun();
        }
        left--;
        if (!packed) {
            return repeated;
        }
        bit += width;
        return (int) Bits.at(in, bit - width, width);
    }

    private void startRun() {
        long header = Bits.varint(in);
        int length = Math.toIntExact(header >>> 1);
        packed = (header & 1) == 1;
        bit = (long) Byte.SIZE * in.position();
        if (packed) {
            left = (long) Byte.SIZE * length;
            // Some writers leave out the padding of the last run.
            in.position((int) Math.min(in.limit(), in.position() + (long) length * width));
        } else {
            left = length;
            repeated = (int) Bits.at(in, bit, width);
            in.position(in.position() + (width + 7) / Byte.SIZE);
        }
    }
}
