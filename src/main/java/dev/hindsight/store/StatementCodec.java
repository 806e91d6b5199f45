package dev.hindsight.store;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.history.Statement;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.JsonValue;
import dev.hindsight.model.Micros;
import dev.hindsight.model.Patch;
import dev.hindsight.model.Tick;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The journal's format: a kind, its times, and then each value that the row gave, tagged with its column's id and its
 * type. Equal statements give equal bytes. The format is stored, so it must never change.
 */
public final class StatementCodec {

    private static final int UNLISTED = 0;

    private static final int ROW = 1;
    private static final int CORRECTION = 2;
    private static final int LISTED = 3;
    private static final int LISTED_WITH_TIME = 4;
    private static final int INFERRED = 5;
    private static final int DELETED = 8;

    private static final int TAG_BITS = 4;
    private static final int NULL = 0;
    private static final int TEXT = 1;
    private static final int INTEGER = 2;
    private static final int SHORT_DECIMAL = 3;
    private static final int LONG_DECIMAL = 4;
    private static final int FALSE = 5;
    private static final int TRUE = 6;
    private static final int DATE = 7;
    private static final int TIMESTAMP = 8;
    private static final int JSON = 9;

    private final Column[] columns;
    private final int[] attributesById;
    private final int[] positionOfId;
    private final ZoneId zone;

    public StatementCodec(Definition definition) {
        columns = definition.columns().toArray(Column[]::new);
        attributesById = definition.positionsOf(definition.attributes().stream()
                .sorted(Comparator.comparingInt(Column::id))
                .toList());
        positionOfId = new int[Stream.of(columns).mapToInt(Column::id).max().orElse(0) + 1];
        Arrays.fill(positionOfId, -1);
        Arrays.stream(attributesById).forEach(position -> positionOfId[columns[position].id()] = position);
        zone = definition.timeZone();
    }

    public static byte[] unlisted() {
        return new byte[] {UNLISTED};
    }

    /** 128 bits that stand for a statement when a full load is compared with the one before it. */
    public static byte[] fingerprint(byte[] statement) {
        HashValue128 hash = Hashing.xxh3_128().hashBytesTo128Bits(statement);
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(hash.getMostSignificantBits())
                .putLong(hash.getLeastSignificantBits())
                .array();
    }

    /** Works in the given buffer, which is empty before and after. */
    public byte[] encode(Statement statement, ByteWriter out) {
        if (statement instanceof Statement.Row row) {
            write(row.values(), kind(ROW, row.values(), out).varint(Micros.of(row.time())));
        } else if (statement instanceof Statement.Correction correction) {
            kind(CORRECTION, correction.values(), out).varint(Micros.of(correction.time()));
            write(correction.values(), out.varint(correction.until().micros()));
        } else if (statement instanceof Statement.Listed listed) {
            Tick ownTime = listed.ownTime();
            kind(ownTime == null ? LISTED : LISTED_WITH_TIME, listed.values(), out);
            write(listed.values(), ownTime == null ? out : out.varint(ownTime.micros()));
        } else if (statement instanceof Statement.Inferred inferred) {
            out.int8(INFERRED).varint(inferred.time().micros());
        } else {
            out.int8(UNLISTED);
        }
        return out.drain();
    }

    /** Reads under today's columns: values of dropped ones are left out, and those of widened ones converted. */
    public Statement decode(byte[] bytes) {
        var in = new ByteReader(bytes);
        int kind = in.int8();
        return switch (kind & ~DELETED) {
            case ROW -> new Statement.Row(Micros.toInstant(in.varint()), readValues(kind, in));
            case CORRECTION ->
                new Statement.Correction(Micros.toInstant(in.varint()), new Tick(in.varint()), readValues(kind, in));
            case LISTED -> new Statement.Listed(null, readValues(kind, in));
            case LISTED_WITH_TIME -> new Statement.Listed(new Tick(in.varint()), readValues(kind, in));
            case INFERRED -> new Statement.Inferred(new Tick(in.varint()));
            default -> new Statement.Unlisted();
        };
    }

    private static ByteWriter kind(int kind, @Nullable Patch values, ByteWriter out) {
        return out.int8(values == null ? kind | DELETED : kind);
    }

    private void write(@Nullable Patch values, ByteWriter out) {
        for (int position : attributesById) {
            if (values != null && values.says(position)) {
                write((long) columns[position].id() << TAG_BITS, values.get(position), out);
            }
        }
    }

    private static void write(long column, @Nullable Object value, ByteWriter out) {
        if (value == null) {
            out.varint(column | NULL);
        } else if (value instanceof String text) {
            out.varint(column | TEXT).sized(text.getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof Long whole) {
            out.varint(column | INTEGER).varint(whole);
        } else if (value instanceof BigDecimal decimal) {
            BigInteger digits = decimal.unscaledValue();
            if (digits.bitLength() < Long.SIZE) {
                out.varint(column | SHORT_DECIMAL).varint(digits.longValue());
            } else {
                out.varint(column | LONG_DECIMAL).sized(digits.toByteArray());
            }
            out.varint(decimal.scale());
        } else if (value instanceof Boolean flag) {
            out.varint(column | (flag ? TRUE : FALSE));
        } else if (value instanceof LocalDate date) {
            out.varint(column | DATE).varint(date.toEpochDay());
        } else if (value instanceof Instant instant) {
            out.varint(column | TIMESTAMP).varint(Micros.of(instant));
        } else {
            out.varint(column | JSON).sized(((JsonValue) value).canonical().getBytes(StandardCharsets.UTF_8));
        }
    }

    private @Nullable Patch readValues(int kind, ByteReader in) {
        if ((kind & DELETED) != 0) {
            return null;
        }
        var values = new Patch(columns.length);
        while (in.hasMore()) {
            int header = (int) in.varint();
            Object value = readValue(header & ((1 << TAG_BITS) - 1), in);
            int id = header >> TAG_BITS;
            int position = id < positionOfId.length ? positionOfId[id] : -1;
            if (position >= 0) {
                values.say(
                        position,
                        value == null ? null : columns[position].type().widen(value, zone));
            }
        }
        return values;
    }

    private static @Nullable Object readValue(int tag, ByteReader in) {
        return switch (tag) {
            case TEXT -> in.sizedText();
            case INTEGER -> in.varint();
            case SHORT_DECIMAL -> BigDecimal.valueOf(in.varint(), (int) in.varint());
            case LONG_DECIMAL -> new BigDecimal(new BigInteger(in.sized()), (int) in.varint());
            case FALSE, TRUE -> tag == TRUE;
            case DATE -> LocalDate.ofEpochDay(in.varint());
            case TIMESTAMP -> Micros.toInstant(in.varint());
            case JSON -> new JsonValue(in.sizedText());
            default -> null;
        };
    }
}
