package dev.hindsight.input.suggest;

import dev.hindsight.input.value.Cells;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds few columns that tell a sample's rows apart, and that look as if they were meant to. */
final class KeySearch {

    private static final Pattern KEY_NAME =
            Pattern.compile("(.*_)?(id|uuid|key|code|no|nr|num|number|sku|symbol)|(id|code)_.*");
    private static final int COMBINED_COLUMNS = 8;
    private static final int COMBINED_AT_ONCE = 3;

    private final List<Suggestion.Column> columns;
    private final List<Integer> candidates;
    /** For each column, each row's value as a number that equal values share. */
    private final List<int[]> values;

    private final int[] times;
    private final long distinctRows;

    KeySearch(FileSample sample, List<Suggestion.Column> columns, Limits limits) {
        this.columns = columns;
        this.values = sample.columns().stream().map(KeySearch::numbered).toList();
        this.times = numbered(sample.times());
        this.distinctRows = distinct(IntStream.range(0, columns.size()).boxed().toList());
        this.candidates = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).type() != ColumnType.JSON)
                .filter(column -> sample.columns().get(column).stream().allMatch(cell -> fitsAKey(cell, limits)))
                .boxed()
                .sorted(Comparator.comparing(this::unlikeliness))
                .toList();
    }

    /** The key's columns, in the file's order. Amounts and times are often unique by chance, so they come last. */
    List<Integer> find() {
        List<Integer> likely = candidates.stream().filter(this::identifies).toList();
        // Such as order_id and line_no, which outrank any one column further right.
        List<Integer> leading = IntStream.range(0, columns.size())
                .takeWhile(column -> candidates.contains(column) && isNamedAsKey(column))
                .boxed()
                .sorted(Comparator.comparing(this::unlikeliness))
                .toList();
        return smallestAmong(leading)
                .or(() -> smallestAmong(likely))
                .or(() -> smallestAmong(candidates))
                .or(this::allThatAreNeeded)
                .map(key -> key.stream().sorted().toList())
                .orElseThrow(() -> ErrorCode.INVALID_VALUE.problem("No columns that are filled in every row tell the"
                        + " sample's rows apart, so it has no key. Send a sample with one row for each member."));
    }

    private Optional<List<Integer>> smallestAmong(List<Integer> among) {
        for (int size = 1; size <= COMBINED_AT_ONCE; size++) {
            int considered = size == 1 ? among.size() : Math.min(among.size(), COMBINED_COLUMNS);
            Optional<List<Integer>> key = extend(List.of(), among.subList(0, considered), size);
            if (key.isPresent()) {
                return key;
            }
        }
        return Optional.empty();
    }

    private Optional<List<Integer>> extend(List<Integer> chosen, List<Integer> rest, int size) {
        if (chosen.size() == size) {
            return Optional.of(chosen).filter(this::isUnique);
        }
        for (int i = 0; i < rest.size(); i++) {
            var more = new ArrayList<>(chosen);
            more.add(rest.get(i));
            Optional<List<Integer>> key = extend(more, rest.subList(i + 1, rest.size()), size);
            if (key.isPresent()) {
                return key;
            }
        }
        return Optional.empty();
    }

    /** Takes each candidate that tells more rows apart, until all are. */
    private Optional<List<Integer>> allThatAreNeeded() {
        var key = new ArrayList<Integer>();
        int[] groups = times;
        for (int column : candidates) {
            int[] finer = split(groups, values.get(column));
            if (count(finer) > count(groups)) {
                key.add(column);
                groups = finer;
            }
        }
        return !key.isEmpty() && count(groups) == distinctRows ? Optional.of(key) : Optional.empty();
    }

    /** Identical rows count once, and rows with different times of their own may be of one member. */
    private boolean isUnique(List<Integer> key) {
        return distinct(key) == distinctRows;
    }

    private long distinct(List<Integer> among) {
        int[] groups = times;
        for (int column : among) {
            groups = split(groups, values.get(column));
        }
        return count(groups);
    }

    private int unlikeliness(int column) {
        if (columns.get(column).name().equals("id")) {
            return 0;
        }
        return column == 0 || isNamedAsKey(column) ? 1 : 2;
    }

    private boolean identifies(int column) {
        return isNamedAsKey(column)
                || List.of(ColumnType.TEXT, ColumnType.INTEGER, ColumnType.DATE)
                        .contains(columns.get(column).type());
    }

    private boolean isNamedAsKey(int column) {
        return KEY_NAME.matcher(columns.get(column).name()).matches();
    }

    private static boolean fitsAKey(@Nullable Object cell, Limits limits) {
        String text = Cells.shown(cell);
        return text != null
                && !text.isBlank()
                && text.length() <= limits.keySize().toBytes() / 4;
    }

    private static int[] split(int[] groups, int[] by) {
        return numbered(IntStream.range(0, groups.length)
                .mapToObj(row -> (long) groups[row] * groups.length + by[row])
                .toList());
    }

    private static int[] numbered(List<?> cells) {
        var numbers = new HashMap<@Nullable Object, Integer>();
        return cells.stream()
                .mapToInt(cell -> numbers.computeIfAbsent(cell, unseen -> numbers.size()))
                .toArray();
    }

    private static long count(int[] numbered) {
        return IntStream.of(numbered).max().orElse(-1) + 1L;
    }
}
