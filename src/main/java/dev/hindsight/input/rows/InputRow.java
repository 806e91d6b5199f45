package dev.hindsight.input.rows;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.model.problem.RowError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One data row, with a canonical value for each {@link FieldSpec} of its {@link RowSpec}, by position. */
public final class InputRow {

    /**
     * A row as text, before any types.
     *
     * @param cells null where empty. A {@linkplain #isMisshapen misshapen} row may have more or fewer than names.
     */
    public record AsGiven(List<String> names, List<@Nullable String> cells) {}

    private final Records.Row given;
    private final @Nullable Object[] values;
    private final List<Integer> namingCells;
    private final List<RowError> errors;
    private final UnfitValue.Reach reach;

    /**
     * A row with no errors so far.
     *
     * @param namingCells the positions of the key's cells if errors are to quote them, as for rows that have no line
     */
    public InputRow(Records.Row given, @Nullable Object[] values, List<Integer> namingCells) {
        this(given, values, namingCells, List.of(), UnfitValue.Reach.ITS_ROW);
    }

    private InputRow(
            Records.Row given,
            @Nullable Object[] values,
            List<Integer> namingCells,
            List<RowError> errors,
            UnfitValue.Reach reach) {
        this.errors = errors;
        this.reach = reach;
        this.given = given;
        this.values = values;
        this.namingCells = namingCells;
    }

    /** Counted from 1 among the data rows. */
    public long number() {
        return given.number();
    }

    /** The line of the file, or the row of the sheet, on which the row starts; 0 if it has none. */
    public long line() {
        return given.line();
    }

    /** Whether the row has a readable field for the spec at this position, even a null one. */
    public boolean has(int position) {
        return values[position] != Cells.OMITTED;
    }

    public @Nullable Object value(int position) {
        return has(position) ? values[position] : null;
    }

    /** The values that do not fit, under their specs' names, or what is wrong with the row as a whole. */
    public List<RowError> errors() {
        return errors;
    }

    /**
     * Whether the row is at fault as a whole, as with too many or too few cells. It then has no values, except for
     * its key where the key's fields are the header's first.
     */
    public boolean isMisshapen() {
        return given.fault() != null;
    }

    /** Whether one of its errors shows that other rows may be misread. */
    public boolean spoilsTheBatch() {
        return reach == UnfitValue.Reach.THE_BATCH;
    }

    /** The row with its cells as the file's format gave them. */
    public Records.Row given() {
        return given;
    }

    public AsGiven asGiven() {
        var cells = new ArrayList<@Nullable String>(given.cells().length);
        Arrays.stream(given.cells())
                .forEach(cell -> cells.add(cell == Cells.OMITTED ? Cells.OMITTED_TEXT : Cells.shown(cell)));
        return new AsGiven(given.fields(), cells);
    }

    /** Describes a fault of this row, with what a reader needs to find the row. */
    public RowError error(@Nullable String column, @Nullable String value, String message) {
        String key = namingCells.isEmpty()
                ? null
                : namingCells.stream()
                        .map(cell -> Objects.toString(Cells.shown(given.cells()[cell]), ""))
                        .collect(Collectors.joining(","));
        return new RowError(number(), column, value, message, line() == 0 ? null : line(), key);
    }

    /** The row as if the fields for the specs at these positions were empty, where it has them. */
    public InputRow withEmpty(Map<String, Integer> positionsByName) {
        @Nullable Object[] emptied = values.clone();
        positionsByName.forEach((name, position) -> {
            if (has(position) || errors.stream().anyMatch(error -> name.equals(error.column()))) {
                emptied[position] = null;
            }
        });
        return new InputRow(
                given,
                emptied,
                namingCells,
                errors.stream()
                        .filter(error -> error.column() == null || !positionsByName.containsKey(error.column()))
                        .toList(),
                reach);
    }

    public InputRow withErrors(List<RowError> found, UnfitValue.Reach reach) {
        return new InputRow(given, values, namingCells, found, reach);
    }
}
