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
import java.util.OptionalInt;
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
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** How a column is declared in a file, and how each of its values is stored. Every column is optional. */
record ColumnForm(SchemaElement element, Encoder encoder) {

    interface Encoder {
        /** Returns how many bytes the value takes before any compression. */
        int write(Object value, ValuesWriter out, ColumnBounds bounds);
    }

    private static final int DECIMAL_BYTES = 16;

    static ColumnForm of(ParquetField field) {
        ColumnForm form = of(field.column(), field.scale());
        form.element().setField_id(field.id());
        return form;
    }

    /** Old readers know only the converted type, so both are given. A decimal with no scale is text. */
    static ColumnForm of(TableColumn column, OptionalInt scale) {
        SchemaElement element = new SchemaElement(column.name()).setRepetition_type(FieldRepetitionType.OPTIONAL);
        if (scale.isPresent()) {
            return decimal(element, scale.getAsInt());
        }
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
                new ColumnForm(
                        element.setType(Type.INT64),
                        (value, out, bounds) -> int64(((Number) value).longValue(), out, bounds));
            case BOOLEAN ->
                new ColumnForm(element.setType(Type.BOOLEAN), (value, out, bounds) -> {
                    out.writeBoolean((Boolean) value);
                    bounds.add((Boolean) value);
                    return 1;
                });
            case DATE ->
                new ColumnForm(
                        element.setType(Type.INT32)
                                .setLogicalType(LogicalType.DATE(new DateType()))
                                .setConverted_type(ConvertedType.DATE),
                        (value, out, bounds) -> {
                            int day = Math.toIntExact(((LocalDate) value).toEpochDay());
                            out.writeInteger(day);
                            bounds.add(day);
                            return Integer.BYTES;
                        });
            case TIMESTAMP ->
                new ColumnForm(
                        element.setType(Type.INT64)
                                .setLogicalType(LogicalType.TIMESTAMP(
                                        new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))))
                                .setConverted_type(ConvertedType.TIMESTAMP_MICROS),
                        (value, out, bounds) -> int64(Micros.of((Instant) value), out, bounds));
        };
    }

    private static ColumnForm decimal(SchemaElement element, int scale) {
        element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                .setType_length(DECIMAL_BYTES)
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(scale, DecimalScale.PRECISION)))
                .setConverted_type(ConvertedType.DECIMAL)
                .setScale(scale)
                .setPrecision(DecimalScale.PRECISION);
        return new ColumnForm(element, (value, out, bounds) -> {
            BigInteger unscaled = ((BigDecimal) value).setScale(scale).unscaledValue();
            binary(
                    ByteBuffer.allocate(DECIMAL_BYTES)
                            .putLong(unscaled.shiftRight(Long.SIZE).longValueExact())
                            .putLong(unscaled.longValue())
                            .array(),
                    out,
                    bounds);
            return DECIMAL_BYTES;
        });
    }

    ColumnBounds newBounds() {
        return new ColumnBounds(descriptor().getPrimitiveType());
    }

    /** The column as the library wants it described. Only a decimal's order differs from that of its bytes. */
    ColumnDescriptor descriptor() {
        PrimitiveTypeName type = element.getType() == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(element.getType().name());
        return new ColumnDescriptor(
                new String[] {element.getName()},
                Types.optional(type)
                        .length(element.getType_length())
                        .as(
                                element.isSetScale()
                                        ? LogicalTypeAnnotation.decimalType(element.getScale(), element.getPrecision())
                                        : null)
                        .named(element.getName()),
                0,
                1);
    }

    private static int text(Object value, ValuesWriter out, ColumnBounds bounds) {
        byte[] bytes = ColumnType.text(value).getBytes(StandardCharsets.UTF_8);
        binary(bytes, out, bounds);
        return Integer.BYTES + bytes.length;
    }

    private static void binary(byte[] bytes, ValuesWriter out, ColumnBounds bounds) {
        Binary value = Binary.fromConstantByteArray(bytes);
        out.writeBytes(value);
        bounds.add(value);
    }

    private static int int64(long value, ValuesWriter out, ColumnBounds bounds) {
        out.writeLong(value);
        bounds.add(value);
        return Long.BYTES;
    }
}
