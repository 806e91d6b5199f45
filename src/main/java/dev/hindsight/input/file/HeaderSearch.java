package dev.hindsight.input.file;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.spec.FieldBinding;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.problem.ErrorCode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the header among the first rows of a table, below any titles. */
public final class HeaderSearch {

    /** How many rows are searched, not counting empty ones. */
    public static final int ROWS = 100;

    /**
     * The likeliest header.
     *
     * @param index of the header among the rows
     * @param hasKey whether it names the whole key
     * @param named how many of the wanted fields it names
     * @param alike how many rows are as wide as it, if that is more than one cell
     */
    public record Found(int index, boolean hasKey, int named, long alike) {

        /** Orders the findings for several separators, the most convincing last. */
        public static final Comparator<Found> BY_MERIT =
                Comparator.comparing(Found::hasKey).thenComparing(Found::named).thenComparing(Found::alike);

        /** A title may happen to be a column's name, but not the key's and another's. */
        public boolean isCertain() {
            return hasKey && named > 1;
        }
    }

    private HeaderSearch() {}

    /** The rows must not be none. Where no row names a column, the table's outline decides. */
    public static Found in(List<List<String>> rows, FieldMatcher matcher) {
        Found best = new Found(0, false, 0, 0);
        for (int i = 0; i < rows.size() && !best.isCertain(); i++) {
            Set<Integer> named = matcher.positionsNamedBy(rows.get(i));
            boolean hasKey = !named.isEmpty() && matcher.keysOutside(named).isEmpty();
            if (hasKey != best.hasKey() ? hasKey : named.size() > best.named()) {
                best = new Found(i, hasKey, named.size(), alike(rows, i));
            }
        }
        return best.named() > 0 ? best : byOutline(rows);
    }

    /** Where {@code header} names the fields, a header that the file has after all would become a member. */
    public static void requireNone(List<List<String>> rows, List<String> givenNames, FieldMatcher matcher) {
        if (rows.isEmpty()) {
            return;
        }
        List<String> first = rows.get(0);
        if (in(List.of(first), matcher).isCertain() || normalized(first).containsAll(normalized(givenNames))) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "header names the fields, but the file starts with a header of its own: "
                            + FieldBinding.listed(first)
                            + ". Leave that option out, or send it empty to switch off a default.");
        }
    }

    private static Set<String> normalized(List<String> names) {
        return names.stream()
                .filter(name -> !name.isEmpty())
                .map(FieldNames::normalize)
                .collect(Collectors.toSet());
    }

    /** The first row of the commonest width that is as full as any, but for an unnamed column of row labels. */
    private static Found byOutline(List<List<String>> rows) {
        int width = rows.stream()
                .collect(Collectors.groupingBy(List::size, TreeMap::new, Collectors.counting()))
                .descendingMap()
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
        long fullest = rows.stream()
                .filter(row -> row.size() == width)
                .mapToLong(HeaderSearch::filled)
                .max()
                .orElseThrow();
        for (int i = 0; ; i++) {
            List<String> row = rows.get(i);
            long filled = filled(row);
            if (row.size() >= width && filled + (filled > 1 && row.get(0).isBlank() ? 1 : 0) >= fullest) {
                return new Found(i, false, 0, alike(rows, i));
            }
        }
    }

    private static long alike(List<List<String>> rows, int header) {
        int width = rows.get(header).size();
        return width == 1 ? 0 : rows.stream().filter(row -> row.size() == width).count();
    }

    public static long filled(List<String> row) {
        return row.stream().filter(cell -> !Cells.strip(cell).isEmpty()).count();
    }
}
