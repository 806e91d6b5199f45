package dev.hindsight.load.stage;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.row.LoadFields;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Which of its feed's columns a batch has fields for, and which it has values for. Columns go by their positions in the definition. */
public final class ColumnCoverage {

    /** Rows are counted from 1. */
    public static final long NO_ROW = 0;

    private final Definition definition;
    private final LoadFields fields;
    private final int[] positions;
    private final boolean[] withField;
    private final long[] firstRowWithValue;
    private long firstLivingRow = NO_ROW;
    private int allFields;
    private int fewestFields = Integer.MAX_VALUE;

    ColumnCoverage(Definition definition, Feed feed, LoadFields fields) {
        this.definition = definition;
        this.fields = fields;
        withField = new boolean[definition.columns().size()];
        firstRowWithValue = new long[withField.length];
        positions = definition.positionsOf(definition.attributesOf(feed));
    }

    /** Takes a row that is loaded, or that would be if its member were not erased. */
    void note(InputRow row) {
        boolean lives = !fields.isDelete(row);
        int count = 0;
        for (int position : positions) {
            int field = fields.ofColumn(position);
            if (row.has(field)) {
                count++;
                allFields += withField[position] ? 0 : 1;
                withField[position] = true;
                if (lives && firstRowWithValue[position] == NO_ROW && row.value(field) != null) {
                    firstRowWithValue[position] = row.number();
                }
            }
        }
        if (lives) {
            firstLivingRow = firstLivingRow == NO_ROW ? row.number() : firstLivingRow;
            fewestFields = Math.min(fewestFields, count);
        }
    }

    /** The number of the first row that is no delete. */
    public long firstLivingRow() {
        return firstLivingRow;
    }

    public long firstRowWithValue(int position) {
        return firstRowWithValue[position];
    }

    public boolean hasField(int position) {
        return withField[position];
    }

    /** The columns that no row has a field for. A batch of deletes needs none. */
    public List<Column> missing() {
        return columns(position -> !withField[position]);
    }

    /** The columns that rows have a field for, but none a value. */
    public List<Column> blank() {
        return columns(position -> withField[position] && firstRowWithValue[position] == NO_ROW);
    }

    /** Whether some row omits a field that another has. */
    public boolean isUneven() {
        return fewestFields < allFields;
    }

    private List<Column> columns(IntPredicate test) {
        return firstLivingRow == NO_ROW
                ? List.of()
                : Arrays.stream(positions)
                        .filter(test)
                        .mapToObj(definition.columns()::get)
                        .toList();
    }
}
