package dev.hindsight.input.parquet;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.model.value.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import tools.jackson.core.io.NumberOutput;

/**
 * What a column's stored values mean.
 *
 * @param type the column type that holds them
 * @param toCell turns a value that {@link StoredValues} has decoded into a {@linkplain Cells cell}
 */
record LogicalValues(ColumnType type, Function<Object, Object> toCell) {

    private static final int MAX_DECIMAL_BYTES = 1000;
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    Object cell(Object stored) {
        return toCell.apply(stored);
    }

    /** Old writers give only the converted type, and new ones leave it out where none fits. */
    static LogicalValues of(SchemaElement column) {
        LogicalType logical = Objects.requireNonNullElseGet(column.getLogicalType(), LogicalType::new);
        ConvertedType converted = column.getConverted_type();
        Optional<LogicalValues> times = TimeValues.of(column.getType(), logical, converted);
        if (times.isPresent()) {
            return times.get();
        } else if (logical.isSetDECIMAL() || converted == ConvertedType.DECIMAL) {
            int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : column.getScale();
            Objects.checkIndex(scale, Short.MAX_VALUE);
            return new LogicalValues(ColumnType.DECIMAL, stored -> decimal(stored, scale));
        } else if (logical.isSetUUID()) {
            return new LogicalValues(ColumnType.TEXT, stored -> uuid(ByteBuffer.wrap((byte[]) stored)));
        } else if (logical.isSetFLOAT16()) {
            return new LogicalValues(ColumnType.DECIMAL, stored -> floating(half((byte[]) stored)));
        }
        boolean json = logical.isSetJSON() || converted == ConvertedType.JSON;
        boolean unsigned = logical.isSetINTEGER()
                ? !logical.getINTEGER().isIsSigned()
                : converted == ConvertedType.UINT_32 || converted == ConvertedType.UINT_64;
        return switch (column.getType()) {
            case BOOLEAN -> new LogicalValues(ColumnType.BOOLEAN, Boolean.class::cast);
            case INT32, INT64 -> {
                long mask = column.getType() == Type.INT32 ? 0xFFFF_FFFFL : -1;
                yield new LogicalValues(
                        ColumnType.INTEGER,
                        stored -> unsigned ? new Cells.Numeral(Long.toUnsignedString((Long) stored & mask)) : stored);
            }
            case FLOAT, DOUBLE -> new LogicalValues(ColumnType.DECIMAL, stored -> floating((Number) stored));
            default -> new LogicalValues(json ? ColumnType.JSON : ColumnType.TEXT, stored -> text((byte[]) stored));
        };
    }

    private static Object decimal(Object unscaled, int scale) {
        if (!(unscaled instanceof byte[] bytes)) {
            return BigDecimal.valueOf((Long) unscaled, scale);
        }
        return bytes.length > MAX_DECIMAL_BYTES
                ? new Cells.Unreadable(hex(bytes), "Past the limit for a number.")
                : new BigDecimal(new BigInteger(bytes), scale);
    }

    /** The shortest decimal that reads back as the same number. Java's own spelling of it changed in version 19. */
    private static Object floating(Number number) {
        if (!Double.isFinite(number.doubleValue())) {
            return new Cells.Unreadable(number.toString(), "Not a finite number. Set nullValue if it stands for none.");
        }
        String shortest = number instanceof Float single
                ? NumberOutput.toString(single, true)
                : NumberOutput.toString(number.doubleValue(), true);
        return new BigDecimal(shortest).stripTrailingZeros();
    }

    private static Float half(byte[] stored) {
        short bits = Bits.wrap(stored).getShort();
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        float size = exponent == 0 ? Math.scalb((float) fraction, -24) : Math.scalb(fraction + 1024f, exponent - 25);
        if (exponent == 0x1F) {
            size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
        }
        return bits < 0 ? -size : size;
    }

    private static String uuid(ByteBuffer stored) {
        return new UUID(stored.getLong(), stored.getLong()).toString();
    }

    /** Impala and Hive store text without saying so, so all bytes are taken for text if they can be. */
    private static Object text(byte[] stored) {
        var text = new String(stored, StandardCharsets.UTF_8);
        return text.indexOf(REPLACEMENT_CHARACTER) < 0 || Arrays.equals(text.getBytes(StandardCharsets.UTF_8), stored)
                ? text
                : new Cells.Unreadable(hex(stored), "Holds bytes that are not UTF-8. Write them as text, such as hex.");
    }

    private static String hex(byte[] bytes) {
        return "\\x" + HexFormat.of().formatHex(bytes);
    }
}
