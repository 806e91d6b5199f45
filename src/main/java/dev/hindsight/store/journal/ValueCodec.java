package dev.hindsight.store.journal;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.model.value.Patch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the journal holds a row's values: each that the row gave, tagged with its column's id and its type. */
public final class ValueCodec {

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

    ValueCodec(Definition definition) {
        columns = definition.columns().toArray(Column[]::new);
        attributesById = definition.positionsOf(definition.attributes().stream()
                .sorted(Comparator.comparingInt(Column::id))
                .toList());
        positionOfId = new int[Stream.of(columns).mapToInt(Column::id).max().orElse(0) + 1];
        Arrays.fill(positionOfId, -1);
        Arrays.stream(attributesById).forEach(position -> positionOfId[columns[position].id()] = position);
        zone = definition.timeZone();
    }

    void write(Patch values, ByteWriter out) {
        for (int position : attributesById) {
            if (values.says(position)) {
                write((long) columns[position].id() << TAG_BITS, values.get(position), out);
            }
        }
    }

    /** Reads under today's columns: values of dropped ones are left out, and those of widened ones converted. */
    Patch read(ByteReader in) {
        var values = new Patch(columns.length);
        while (in.hasMore()) {
            int header = (int) in.varint();
            Object value = readValue(header & ((1 << TAG_BITS) - 1), in);
            int id = header >> TAG_BITS;
            int position = id < positionOfId.length ? positionOfId[id] : -1;
            if (position >= 0) {
                Column column = columns[position];
                values.say(position, value == null ? null : column.adopt(value, zone));
            }
        }
        return values;
    }

    /** Writes a canonical value or null that belongs to no column. */
    public static void writeOne(@Nullable Object value, ByteWriter out) {
        write(0, value, out);
    }

    public static @Nullable Object readOne(ByteReader in) {
        return readValue((int) in.varint(), in);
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

    private static @Nullable Object readValue(int tag, ByteReader in) {
        return switch (tag) {
            case NULL -> null;
            case TEXT -> in.sizedText();
            case INTEGER -> in.varint();
            case SHORT_DECIMAL -> BigDecimal.valueOf(in.varint(), (int) in.varint());
            case LONG_DECIMAL -> new BigDecimal(new BigInteger(in.sized()), (int) in.varint());
            case FALSE, TRUE -> tag == TRUE;
            case DATE -> LocalDate.ofEpochDay(in.varint());
            case TIMESTAMP -> Micros.toInstant(in.varint());
            case JSON -> new JsonValue(in.sizedText());
            default -> throw StatementCodec.notUnderstood("a value with the tag " + tag);
        };
    }
}
