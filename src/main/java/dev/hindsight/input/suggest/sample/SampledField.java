package dev.hindsight.input.suggest.sample;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a file holds in one field: its cells in the sampled rows, and its type and gaps in all rows. */
public final class SampledField {

    private static final Pattern KEY_NAME =
            Pattern.compile("(.*_)?(id|uuid|key|code|no|nr|num|number|sku|symbol)|(id|code)_.*");
    private static final Pattern DATE_LIKE =
            Pattern.compile("\\d{1,4}([-./])\\d\\d?\\1\\d|(?:19|2\\d|99)\\d\\d[01]\\d[0-3]\\d$");

    private final String name;
    private final TypeSearch types;
    private final List<@Nullable Object> cells = new ArrayList<>();
    private long filledRows;
    private long rows;
    private int longest;
    private boolean anyNotPositive;

    SampledField(String name, TypeSearch types) {
        this.name = name;
        this.types = types;
    }

    /** The name as the file spells it. */
    public String name() {
        return name;
    }

    /** The name in lower case, with underscores between its words. */
    public String words() {
        return ColumnNaming.spelled(name);
    }

    public boolean isNamedAsKey() {
        return KEY_NAME.matcher(words()).matches();
    }

    public ColumnType type() {
        return types.narrowest();
    }

    /** The field's cell in each sampled row, or null where that row has no value. */
    public List<@Nullable Object> cells() {
        return cells;
    }

    public boolean hasGaps() {
        return filledRows < rows;
    }

    public boolean isEmpty() {
        return filledRows == 0;
    }

    /** The length of the longest value, in characters. */
    int longest() {
        return longest;
    }

    /** Whether some row has a number that an unknown member's surrogate key could be. */
    public boolean anyNotPositive() {
        return anyNotPositive;
    }

    public static boolean isNotPositive(String number) {
        return number.equals("0") || number.startsWith("-");
    }

    /** The sampled row's cell as text, which is empty where it has no value. */
    public String shown(int row) {
        return Objects.toString(Cells.shown(cells.get(row)), "");
    }

    /** Whether most values have several words, as names and descriptions do. */
    public boolean isProse() {
        return most(text -> text.contains(" "));
    }

    /** Whether most values look like dates or times, or like days such as 20240301. Some may be impossible dates. */
    public boolean isMostlyTimes() {
        return type() == ColumnType.DATE
                || type() == ColumnType.TIMESTAMP
                || ((type() == ColumnType.TEXT || type() == ColumnType.INTEGER)
                        && most(text -> DATE_LIKE.matcher(text).lookingAt()));
    }

    private boolean most(Predicate<String> rule) {
        return IntStream.range(0, cells.size())
                                .mapToObj(this::shown)
                                .filter(rule)
                                .count()
                        * 2
                > cells.stream().filter(Objects::nonNull).count();
    }

    /** Lists the fields' names for a message. */
    public static String listed(List<SampledField> fields) {
        return fields.stream().map(field -> Excerpt.quoted(field.name())).collect(Collectors.joining(" and "));
    }

    void witness(Object cell, String shown) {
        types.witness(cell, shown);
        filledRows += shown.isBlank() ? 0 : 1;
        anyNotPositive |= isNotPositive(shown);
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
