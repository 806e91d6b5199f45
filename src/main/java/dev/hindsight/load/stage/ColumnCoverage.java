package dev.hindsight.load.stage;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of its feed's columns a batch has fields for, and which it has values for. */
public final class ColumnCoverage {

    private final Definition definition;
    private final LoadFields fields;
    private final int[] positions;
    private final boolean[] withField;
    private final boolean[] withValue;
    private int allFields;
    private int fewestFields = Integer.MAX_VALUE;

    ColumnCoverage(Definition definition, Feed feed, LoadFields fields) {
        this.definition = definition;
        this.fields = fields;
        withField = new boolean[definition.columns().size()];
        withValue = new boolean[withField.length];
        positions = definition.positionsOf(definition.attributesOf(feed));
    }

    /** Takes a row that is loaded, or that would be if its member were not erased. Tells whether it adds to the {@link #findings}. */
    boolean note(InputRow row) {
        boolean hasFirstValue = false;
        boolean delete = fields.isDelete(row);
        int count = 0;
        for (int position : positions) {
            int field = fields.ofColumn(position);
            if (row.has(field)) {
                count++;
                allFields += withField[position] ? 0 : 1;
                withField[position] = true;
                if (!withValue[position] && !delete && row.value(field) != null) {
                    withValue[position] = true;
                    hasFirstValue = true;
                }
            }
        }
        boolean isFirstLiving = !delete && fewestFields == Integer.MAX_VALUE;
        fewestFields = delete ? fewestFields : Math.min(fewestFields, count);
        return hasFirstValue || isFirstLiving;
    }

    /** Whether any row is no delete, and which columns have a value. Skipped rows hide nothing if the parsed ones have all of the findings of the night before. */
    Set<String> findings() {
        return Stream.concat(
                        Stream.of("living").filter(any -> fewestFields < Integer.MAX_VALUE),
                        Arrays.stream(positions)
                                .filter(position -> withValue[position])
                                .mapToObj(position -> "value " + position))
                .collect(Collectors.toSet());
    }

    /** The columns that no row has a field for. A batch of deletes needs none. */
    List<Column> missing() {
        return columns(position -> !withField[position]);
    }

    /** The columns that rows have a field for, but none a value. */
    public List<Column> blank() {
        return columns(position -> withField[position] && !withValue[position]);
    }

    /** Whether some row omits a field that another has. */
    boolean isUneven() {
        return fewestFields < allFields;
    }

    /** Takes the column's position in the definition. */
    boolean hasField(int position) {
        return withField[position];
    }

    private List<Column> columns(IntPredicate test) {
        return fewestFields == Integer.MAX_VALUE
                ? List.of()
                : Arrays.stream(positions)
                        .filter(test)
                        .mapToObj(definition.columns()::get)
                        .toList();
    }
}
