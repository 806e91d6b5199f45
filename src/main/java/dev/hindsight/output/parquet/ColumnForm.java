package dev.hindsight.output.parquet;

import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.TableColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** How a column is declared in a file, and how each of its values is stored. Every column is optional. */
record ColumnForm(SchemaElement element, Encoder encoder) {

    interface Encoder {
        /** Returns how many bytes the value takes before any compression. */
        int write(Object value, ValuesWriter out);
    }

    /** DuckDB and Spark read no more digits than this as a decimal. */
    static final int DECIMAL_DIGITS = 38;

    private static final int DECIMAL_BYTES = 16;

    /** Old readers know only the converted type, so both are given. A decimal is text here: see {@link #decimal}. */
    static ColumnForm of(TableColumn column) {
        SchemaElement element = optional(column.name());
        return switch (column.type()) {
            case TEXT, DECIMAL ->
                new ColumnForm(
                        element.setType(Type.BYTE_ARRAY)
                                .setLogicalType(LogicalType.STRING(new StringType()))
                                .setConverted_type(ConvertedType.UTF8),
                        ColumnForm::text);
            case JSON ->
                new ColumnForm(
                        element.setType(Type.BYTE_ARRAY)
                                .setLogicalType(LogicalType.JSON(new JsonType()))
                                .setConverted_type(ConvertedType.JSON),
                        ColumnForm::text);
            case INTEGER ->
                new ColumnForm(element.setType(Type.INT64), (value, out) -> int64(((Number) value).longValue(), out));
            case BOOLEAN ->
                new ColumnForm(element.setType(Type.BOOLEAN), (value, out) -> {
                    out.writeBoolean((Boolean) value);
                    return 1;
                });
            case DATE ->
                new ColumnForm(
                        element.setType(Type.INT32)
                                .setLogicalType(LogicalType.DATE(new DateType()))
                                .setConverted_type(ConvertedType.DATE),
                        (value, out) -> {
                            out.writeInteger(Math.toIntExact(((LocalDate) value).toEpochDay()));
                            return Integer.BYTES;
                        });
            case TIMESTAMP ->
                new ColumnForm(
                        element.setType(Type.INT64)
                                .setLogicalType(LogicalType.TIMESTAMP(
                                        new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))))
                                .setConverted_type(ConvertedType.TIMESTAMP_MICROS),
                        (value, out) -> int64(Micros.of((Instant) value), out));
        };
    }

    /** The form of a column whose decimals all fit in {@link #DECIMAL_DIGITS} digits at this scale. */
    static ColumnForm decimal(String name, int scale) {
        SchemaElement element = optional(name)
                .setType(Type.FIXED_LEN_BYTE_ARRAY)
                .setType_length(DECIMAL_BYTES)
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(scale, DECIMAL_DIGITS)))
                .setConverted_type(ConvertedType.DECIMAL)
                .setScale(scale)
                .setPrecision(DECIMAL_DIGITS);
        return new ColumnForm(element, (value, out) -> {
            BigInteger unscaled = ((BigDecimal) value).setScale(scale).unscaledValue();
            out.writeBytes(Binary.fromConstantByteArray(ByteBuffer.allocate(DECIMAL_BYTES)
                    .putLong(unscaled.shiftRight(Long.SIZE).longValueExact())
                    .putLong(unscaled.longValue())
                    .array()));
            return DECIMAL_BYTES;
        });
    }

    /** The column as the library's encoders want it described. */
    ColumnDescriptor descriptor() {
        PrimitiveTypeName type = element.getType() == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(element.getType().name());
        return new ColumnDescriptor(
                new String[] {element.getName()},
                Types.optional(type).length(element.getType_length()).named(element.getName()),
                0,
                1);
    }

    private static SchemaElement optional(String name) {
        return new SchemaElement(name).setRepetition_type(FieldRepetitionType.OPTIONAL);
    }

    private static int text(Object value, ValuesWriter out) {
        byte[] bytes = ColumnType.text(value).getBytes(StandardCharsets.UTF_8);
        out.writeBytes(Binary.fromConstantByteArray(bytes));
        return Integer.BYTES + bytes.length;
    }

    private static int int64(long value, ValuesWriter out) {
        out.writeLong(value);
        return Long.BYTES;
    }
}
