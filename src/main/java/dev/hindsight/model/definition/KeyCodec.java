package dev.hindsight.model.definition;

import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a business key so that its bytes sort as its values do, under no collation, with text in code point order.
 * The encoding is stored, so it must never change.
 */
public final class KeyCodec {

    private static final int NEGATIVE = 1;
    private static final int ZERO = 2;
    private static final int POSITIVE = 3;

    private static final int NOT_NULL = 1;

    private final List<Column> columns;

    public KeyCodec(Definition definition) {
        this(definition.keyColumns());
    }

    /** Encodes the values of any columns but {@code json} ones, as if they were a key. */
    public KeyCodec(List<Column> columns) {
        this.columns = columns;
    }

    /** Encodes values that are not null, for key columns that are neither nullable nor have a letter case. */
    public static MemberKey encode(List<Object> values) {
        var out = new ByteWriter();
        values.forEach(value -> write(value, out));
        return new MemberKey(out.drain());
    }

    /**
     * The member that these values name, one for each key column. There is none if a part is blank that is not
     * nullable, or if all are.
     */
    public @Nullable MemberKey memberOf(List<@Nullable Object> values) {
        var out = new ByteWriter();
        boolean allBlank = true;
        for (int part = 0; part < columns.size(); part++) {
            Column column = columns.get(part);
            Object value = values.get(part);
            if (value != null && !isBlank(value)) {
                allBlank = false;
                write(column.inLetterCase(value), out);
                if (column.nullable() && isLowest(value)) {
                    out.int8(NOT_NULL);
                }
            } else if (column.nullable()) {
                out.bytes(new byte[nullLength(column.type())]);
            } else {
                return null;
            }
        }
        return allBlank ? null : new MemberKey(out.drain());
    }

    public static boolean isBlank(@Nullable Object value) {
        return value == null || (value instanceof String text && text.isBlank());
    }

    /**
     * Null is written as zeros, which sort first and are no value of most types. The lowest integer and false are zeros
     * too, so in a nullable column one more byte tells them from null. All other keys are the same, nullable or not.
     */
    private static int nullLength(ColumnType type) {
        return switch (type) {
            case TEXT, DECIMAL, JSON -> 1;
            case BOOLEAN -> 2;
            case DATE -> Integer.BYTES;
            case TIMESTAMP -> Long.BYTES;
            case INTEGER -> Long.BYTES + 1;
        };
    }

    private static boolean isLowest(Object value) {
        return value.equals(Long.MIN_VALUE) || value.equals(false);
    }

    private static void write(Object value, ByteWriter out) {
        if (value instanceof String text) {
            out.bytes(text.getBytes(StandardCharsets.UTF_8)).int8(0);
        } else if (value instanceof Long whole) {
            out.int64(whole ^ Long.MIN_VALUE);
        } else if (value instanceof BigDecimal decimal) {
            writeDecimal(decimal, out);
        } else if (value instanceof Boolean flag) {
            out.int8(flag ? 1 : 0);
        } else if (value instanceof LocalDate date) {
            out.int32((int) date.toEpochDay() ^ Integer.MIN_VALUE);
        } else {
            out.int64(Micros.of((Instant) value) ^ Long.MIN_VALUE);
        }
    }

    public List<@Nullable Object> decode(MemberKey key) {
        var in = new ByteReader(key.bytes());
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (Column column : columns) {
            Object value =
                    column.nullable() && in.skipZeros(nullLength(column.type())) ? null : read(column.type(), in);
            if (column.nullable() && value != null && isLowest(value)) {
                in.int8();
            }
            values.add(value);
        }
        return values;
    }

    private static Object read(ColumnType type, ByteReader in) {
        return switch (type) {
            case TEXT -> in.terminatedText();
            case INTEGER -> in.int64() ^ Long.MIN_VALUE;
            case DECIMAL -> readDecimal(in);
            case BOOLEAN -> in.int8() == 1;
            case DATE -> LocalDate.ofEpochDay(in.int32() ^ Integer.MIN_VALUE);
            case TIMESTAMP -> Micros.toInstant(in.int64() ^ Long.MIN_VALUE);
            case JSON -> throw new IllegalStateException("A key has no json column");
        };
    }

    /** The key's values by column name. */
    public Map<String, @Nullable Object> named(MemberKey key) {
        Iterator<@Nullable Object> values = decode(key).iterator();
        Map<String, @Nullable Object> named = new LinkedHashMap<>();
        columns.forEach(column -> named.put(column.name(), values.next()));
        return named;
    }

    /** The key's values joined by commas, for a message. */
    public String describe(MemberKey key) {
        return decode(key).stream()
                .map(value -> value == null ? "" : ColumnType.text(value))
                .collect(Collectors.joining(","));
    }

    /**
     * Writes the sign, the magnitude, the digits and a terminator. A negative number has all but its sign inverted,
     * which reverses the order.
     */
    private static void writeDecimal(BigDecimal decimal, ByteWriter out) {
        out.int8(ZERO + decimal.signum());
        if (decimal.signum() != 0) {
            int invert = decimal.signum() < 0 ? -1 : 0;
            out.int32((decimal.precision() - decimal.scale()) ^ Integer.MIN_VALUE ^ invert);
            decimal.unscaledValue().abs().toString().chars().forEach(digit -> out.int8(digit ^ invert));
            out.int8(invert);
        }
    }

    private static BigDecimal readDecimal(ByteReader in) {
        int sign = in.int8();
        if (sign == ZERO) {
            return BigDecimal.ZERO;
        }
        int invert = sign == POSITIVE ? 0 : -1;
        int magnitude = in.int32() ^ Integer.MIN_VALUE ^ invert;
        var digits = new StringBuilder();
        for (int next = in.int8(); next != (invert & 0xFF); next = in.int8()) {
            digits.append((char) ((next ^ invert) & 0xFF));
        }
        var absolute = new BigDecimal(new BigInteger(digits.toString()), digits.length() - magnitude);
        return sign == NEGATIVE ? absolute.negate() : absolute;
    }
}
