package dev.hindsight.input.parquet;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Limits;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Decodes one column's values as they are stored: a {@link Boolean}, a {@link Long} for either size of integer, a
 * {@link Float}, a {@link Double}, or bytes.
 */
final class StoredValues {

    private static final int INT96_BYTES = 12;
    private static final int PAGE_OVERHEAD_BYTES = 1 << 20;

    /** The limits count characters, and UTF-8 takes at most three bytes for one. */
    private static final int BYTES_PER_CHARACTER = 3;

    private final Type type;
    private final int fixedLength;
    private final Limits limits;

    StoredValues(SchemaElement column, Limits limits) {
        this.type = column.getType();
        this.fixedLength = column.getType_length();
        this.limits = limits;
    }

    /** Gives the values of a page that uses no dictionary, one for each call. */
    Supplier<Object> of(Encoding encoding, ByteBuffer page) {
        return switch (encoding) {
            case PLAIN -> type == Type.BOOLEAN ? packedBooleans(Bits.take(page, page.remaining())) : () -> plain(page);
            case RLE -> {
                var runs = new Runs(Bits.takeSized(page), 1);
                yield () -> runs.next() == 1;
            }
            case DELTA_BINARY_PACKED -> {
                var numbers = new Deltas(page);
                yield type == Type.INT32 ? () -> (long) (int) numbers.next() : numbers::next;
            }
            case DELTA_LENGTH_BYTE_ARRAY -> {
                Deltas lengths = Deltas.take(page);
                yield () -> bytes(page, (int) lengths.next());
            }
            case DELTA_BYTE_ARRAY -> prefixed(page);
            case BYTE_STREAM_SPLIT -> split(page.slice());
            default -> throw unsupported(encoding);
        };
    }

    /** Reads the next value in the plain encoding. */
    Object plain(ByteBuffer in) {
        return switch (type) {
            case INT32 -> Long.valueOf(in.getInt());
            case INT64 -> Long.valueOf(in.getLong());
            case FLOAT -> Float.valueOf(in.getFloat());
            case DOUBLE -> Double.valueOf(in.getDouble());
            case BYTE_ARRAY -> bytes(in, in.getInt());
            case INT96, FIXED_LEN_BYTE_ARRAY -> bytes(in, width());
            case BOOLEAN -> throw new IllegalArgumentException("Booleans are packed");
        };
    }

    boolean variesInLength() {
        return type == Type.BYTE_ARRAY;
    }

    /** How many bytes each value takes, for a type whose values do not vary in length. */
    int width() {
        return switch (type) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> INT96_BYTES;
            case FIXED_LEN_BYTE_ARRAY -> fixedLength;
            case BOOLEAN, BYTE_ARRAY -> throw new IllegalArgumentException("Not of a fixed width");
        };
    }

    static Problem unsupported(Encoding encoding) {
        return ErrorCode.UNSUPPORTED_FORMAT.problem("The Parquet file uses the encoding " + encoding
                + ", which is not read. Write it again with a tool's default settings.");
    }

    private static Supplier<Object> packedBooleans(ByteBuffer in) {
        PrimitiveIterator.OfInt bits = IntStream.range(0, Integer.MAX_VALUE).iterator();
        return () -> Bits.at(in, bits.nextInt(), 1) == 1;
    }

    /** Each value is stored as the length of the prefix that it shares with the one before, and the rest. */
    private Supplier<Object> prefixed(ByteBuffer page) {
        Deltas prefixes = Deltas.take(page);
        Deltas suffixes = Deltas.take(page);
        return new Supplier<>() {
            private byte[] last = {};

            @Override
            public Object get() {
                int prefix = Objects.checkIndex((int) prefixes.next(), last.length + 1);
                int suffix = Objects.checkIndex((int) suffixes.next(), page.remaining() + 1);
                last = Arrays.copyOf(last, allowed((long) prefix + suffix));
                page.get(last, prefix, suffix);
                return last;
            }
        };
    }

    /** All the values' first bytes come first, then all their second bytes, and so on. */
    private Supplier<Object> split(ByteBuffer page) {
        int count = page.remaining() / width();
        var value = new byte[allowed(width())];
        PrimitiveIterator.OfInt positions = IntStream.range(0, count).iterator();
        return () -> {
            int position = positions.nextInt();
            for (int i = 0; i < value.length; i++) {
                value[i] = page.get(i * count + position);
            }
            return plain(Bits.wrap(value));
        };
    }

    private byte[] bytes(ByteBuffer in, int length) {
        var bytes = new byte[allowed(Objects.checkIndex(length, in.remaining() + 1))];
        in.get(bytes);
        return bytes;
    }

    /** Refuses a page, before it is expanded, that cannot be so large unless one of its values is too large. */
    void checkPage(int bytes, int entries) {
        if (variesInLength() && entries > 0) {
            allowed((bytes - PAGE_OVERHEAD_BYTES) / entries);
        }
    }

    private int allowed(long length) {
        if (length > BYTES_PER_CHARACTER * limits.cellSize().toBytes()) {
            throw Refusals.cellTooLarge(limits, 0);
        }
        return Math.toIntExact(length);
    }
}
