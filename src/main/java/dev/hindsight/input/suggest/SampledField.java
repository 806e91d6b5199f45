package dev.hindsight.input.suggest;

import dev.hindsight.model.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a file holds in one field: its cells in the sampled rows, and its type and gaps in all rows. */
final class SampledField {

    private static final Pattern KEY_NAME =
            Pattern.compile("(.*_)?(id|uuid|key|code|no|nr|num|number|sku|symbol)|(id|code)_.*");

    private final String name;
    private final TypeSearch types;
    private final List<@Nullable Object> cells = new ArrayList<>();
    private long filledRows;
    private long rows;
    private int longest;

    SampledField(String name, TypeSearch types) {
        this.name = name;
        this.types = types;
    }

    /** As the file spells it. */
    String name() {
        return name;
    }

    /** In lower case, with underscores between words. */
    String words() {
        return ColumnNaming.spelled(name);
    }

    boolean isNamedAsKey() {
        return KEY_NAME.matcher(words()).matches();
    }

    ColumnType type() {
        return types.narrowest();
    }

    /** One for each sampled row, which is null where the row has no value. */
    List<@Nullable Object> cells() {
        return cells;
    }

    boolean hasGaps() {
        return filledRows < rows;
    }

    boolean isEmpty() {
        return filledRows == 0;
    }

    /** In characters. */
    int longest() {
        return longest;
    }

    void witness(Object cell, String shown) {
        types.witness(cell, shown);
        filledRows += shown.isBlank() ? 0 : 1;
        longest = Math.max(longest, shown.length());
    }

    void keep(int row, Object cell) {
        padTo(row + 1);
        cells.set(row, cell);
    }

    void finish(int sampledRows, long allRows) {
        padTo(sampledRows);
        rows = allRows;
    }

    private void padTo(int size) {
        while (cells.size() < size) {
            cells.add(null);
        }
    }
}
