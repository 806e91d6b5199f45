package dev.hindsight.model;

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

/**
 * Encodes a business key so that its bytes sort as its values do, under no collation, with text in code point order.
 * The encoding is stored, so it must never change.
 */
public final class KeyCodec {

    private static final int NEGATIVE = 1;
    private static final int ZERO = 2;
    private static final int POSITIVE = 3;

    private final List<Column> columns;

    public KeyCodec(Definition definition) {
        columns = definition.keyColumns();
    }

    public static MemberKey encode(List<Object> values) {
        var out = new ByteWriter();
        for (Object value : values) {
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
        return new MemberKey(out.drain());
    }

    public List<Object> decode(MemberKey key) {
        var in = new ByteReader(key.bytes());
        List<Object> values = new ArrayList<>(columns.size());
        for (Column column : columns) {
            values.add(
                    switch (column.type()) {
                        case TEXT -> in.terminatedText();
                        case INTEGER -> in.int64() ^ Long.MIN_VALUE;
                        case DECIMAL -> readDecimal(in);
                        case BOOLEAN -> in.int8() == 1;
                        case DATE -> LocalDate.ofEpochDay(in.int32() ^ Integer.MIN_VALUE);
                        case TIMESTAMP -> Micros.toInstant(in.int64() ^ Long.MIN_VALUE);
                        case JSON -> throw new IllegalStateException("A key has no json column");
                    });
        }
        return values;
    }

    /** The key's values by column name. */
    public Map<String, Object> named(MemberKey key) {
        Iterator<Object> values = decode(key).iterator();
        Map<String, Object> named = new LinkedHashMap<>();
        columns.forEach(column -> named.put(column.name(), values.next()));
        return named;
    }

    /** The key's values joined by commas, for a message. */
    public String describe(MemberKey key) {
        return decode(key).stream().map(ColumnType::text).collect(Collectors.joining(","));
    }

    /** Sign, magnitude, digits and a terminator. Inverting all but the sign turns the order round for negatives. */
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
