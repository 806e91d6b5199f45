package dev.hindsight.input.rows;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.raw.RawRecords;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.value.Convention;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Rows of Java objects, such as a query's, with the matching, conversions and limits of an upload. */
@Component
public class NativeRows {

    private final Limits limits;

    public NativeRows(Limits limits) {
        this.limits = limits;
    }

    /**
     * Starts a batch whose rows all have these fields.
     *
     * @throws dev.hindsight.model.problem.Problem if the fields would not do as a file's header
     */
    public Batch start(RowSpec spec, List<String> fields, ReadOptions options) {
        return new Batch(spec, List.copyOf(fields), options, limits);
    }

    /** Converts the rows of one batch. */
    public static final class Batch {

        private final List<String> fields;
        private final Limits limits;
        private final ReadOptions options;
        private final RowConverter converter;

        private Batch(RowSpec spec, List<String> fields, ReadOptions options, Limits limits) {
            this.fields = fields;
            this.limits = limits;
            this.options = options;
            this.converter = new RowConverter(
                    spec,
                    fields,
                    new ValueReader.Context(
                            limits, spec.zone(), options, Records.Notation.PLAIN, Convention.Lookahead.NONE));
        }

        /**
         * Takes one value for each field: null, a {@link String} (JSON text for a {@code json} column), a
         * {@link Number}, a {@link Boolean}, a {@link UUID} or a {@code java.time} value. Anything else is among
         * the row's errors.
         */
        public InputRow row(long number, @Nullable Object[] values) {
            @Nullable Object[] cells = new Object[fields.size()];
            long size = 0;
            for (int i = 0; i < cells.length; i++) {
                cells[i] = cell(values[i]);
                int length = cells[i] instanceof String text ? text.length() : 0;
                if (length > limits.cellSize().toBytes()) {
                    throw Refusals.cellTooLarge(limits, number);
                }
                size += length;
            }
            if (size > limits.rowSize().toBytes()) {
                throw Refusals.rowTooLarge(limits);
            }
            return converter.convert(new Records.Row(number, fields, cells, null));
        }

        /** Takes records that have this batch's fields. */
        public RawRows over(RawRecords records) {
            return new RawRows(records, options, row -> row(row.number(), row.cells()), converter::conventions);
        }

        private static @Nullable Object cell(@Nullable Object value) {
            if (value instanceof Double || value instanceof Float) {
                return Double.isFinite(((Number) value).doubleValue())
                        ? new BigDecimal(value.toString()).stripTrailingZeros()
                        : new Cells.Unreadable(value.toString(), "Not a finite number.");
            } else if (value instanceof Number && !(value instanceof BigDecimal)) {
                return new Cells.Numeral(value.toString());
            }
            return value instanceof UUID || value instanceof Character ? value.toString() : value;
        }
    }
}
