package dev.hindsight.input.rows;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.spec.FieldBinding;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.value.Convention;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the rows of one batch their {@link RowSpec}. */
public final class RowConverter {

    private final RowSpec spec;
    private final Limits limits;
    private final FieldMatcher matcher;
    private final ValueReader[] readers;
    private final @Nullable FieldBinding header;
    private @Nullable FieldBinding binding;

    public RowConverter(RowSpec spec, @Nullable List<String> header, ValueReader.Context context) {
        this.spec = spec;
        this.limits = context.limits();
        this.matcher = new FieldMatcher(spec);
        this.readers = IntStream.range(0, spec.wanted().size())
                .mapToObj(position -> new ValueReader(
                        spec.wanted().get(position), context, spec.conventions().apply(position)))
                .toArray(ValueReader[]::new);
        this.header = header == null ? null : FieldBinding.ofHeader(header, spec, matcher);
        this.binding = this.header;
    }

    public InputRow convert(Records.Row row) {
        if (row.fault() != null) {
            var misshapen = new InputRow(row, keyAlone(row), List.of());
            return misshapen.withErrors(List.of(misshapen.error(null, null, row.fault())), UnfitValue.Reach.ITS_ROW);
        }
        FieldBinding bound = bind(row);
        bound.requireNamelessEmpty(row);
        @Nullable Object[] values = new Object[readers.length];
        var converted = new InputRow(row, values, header != null && row.line() == 0 ? bound.keyCells() : List.of());
        List<RowError> errors = List.of();
        UnfitValue.Reach reach = UnfitValue.Reach.ITS_ROW;
        long jsonSize = 0;
        for (int position = 0; position < values.length; position++) {
            int index = bound.cellOf(position);
            Object cell = index == FieldBinding.NO_CELL || Cells.OMITTED_TEXT.equals(row.cells()[index])
                    ? Cells.OMITTED
                    : row.cells()[index];
            try {
                values[position] = cell == null || cell == Cells.OMITTED ? cell : readers[position].read(cell);
            } catch (UnfitValue e) {
                values[position] = Cells.OMITTED;
                reach = reach == UnfitValue.Reach.ITS_ROW ? e.reach() : reach;
                errors = errors.isEmpty() ? new ArrayList<>() : errors;
                errors.add(converted.error(spec.wanted().get(position).name(), Cells.shown(cell), e.getMessage()));
            }
            // JSON values are the only ones that can outgrow their cells.
            if (values[position] instanceof JsonValue json
                    && (jsonSize += json.canonical().length())
                            > limits.rowSize().toBytes()) {
                throw Refusals.rowTooLarge(limits);
            }
        }
        return errors.isEmpty() ? converted : converted.withErrors(errors, reach);
    }

    /** The values of a misshapen row: its whole key if that is beyond doubt, and otherwise none. */
    private @Nullable Object[] keyAlone(Records.Row row) {
        @Nullable Object[] values = new Object[readers.length];
        Arrays.fill(values, Cells.OMITTED);
        // A faulty row of the right width is a repeated header, whose key is nobody's.
        if (header == null || row.cells().length == row.fields().size() || !header.keyComesFirstIn(row.cells())) {
            return values;
        }
        try {
            for (int position = 0; position < values.length; position++) {
                if (spec.wanted().get(position).key()) {
                    Object cell = row.cells()[header.cellOf(position)];
                    values[position] = cell == null ? null : readers[position].read(cell);
                }
            }
        } catch (UnfitValue e) {
            Arrays.fill(values, Cells.OMITTED);
        }
        return values;
    }

    /** Lets each column learn from a row that is yet to be converted. */
    public void witness(Records.Row row) {
        if (row.fault() == null) {
            for (int cell = 0; cell < row.fields().size(); cell++) {
                for (int position : matcher.match(row.fields().get(cell)).positions()) {
                    readers[position].witness(row.cells()[cell]);
                }
            }
        }
    }

    /** The conventions that the rows so far have decided, each with the position of its field. */
    public Set<String> conventions() {
        return IntStream.range(0, readers.length)
                .boxed()
                .flatMap(position -> readers[position].convention().map(decision -> position + " " + decision).stream())
                .collect(Collectors.toSet());
    }

    /** Ends the batch. */
    public void refuseLateDoubts() {
        for (int position = 0; position < readers.length; position++) {
            String column = Excerpt.quoted(spec.wanted().get(position).name());
            readers[position].lateDoubt().ifPresent(doubt -> {
                throw Refusals.invalid(
                        0, column + " has a number such as 1.234, and another column has decimal commas. " + doubt);
            });
        }
    }

    public boolean anyColumn(Predicate<Convention<?, ?>> test) {
        return Arrays.stream(readers).anyMatch(reader -> reader.hasConvention(test));
    }

    private FieldBinding bind(Records.Row row) {
        if (binding == null || !binding.isFor(row.fields())) {
            binding = new FieldBinding(row.fields(), row.number(), spec, matcher);
        }
        return binding;
    }
}
