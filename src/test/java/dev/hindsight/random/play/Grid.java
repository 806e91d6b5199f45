package dev.hindsight.random.play;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Rows of named cells, which a failure prints as a small table. */
record Grid(List<Map<String, String>> rows) {

    /** Fails with both tables, marking the rows that the other lacks. */
    void mustMatch(Grid service, String what) {
        if (!equals(service)) {
            throw new AssertionError("%s%n%nBy the rules:%n%s%nFrom the service:%n%s"
                    .formatted(what, print(service), service.print(this)));
        }
    }

    Grid without(Predicate<String> column) {
        List<Map<String, String>> narrower = new ArrayList<>();
        for (Map<String, String> row : rows) {
            Map<String, String> cells = new LinkedHashMap<>(row);
            cells.keySet().removeIf(column);
            narrower.add(cells);
        }
        return new Grid(narrower);
    }

    /** Takes names and values in turn. */
    static Map<String, String> row(Object... cells) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i += 2) {
            row.put(cells[i].toString(), cells[i + 1].toString());
        }
        return row;
    }

    private String print(Grid other) {
        if (rows.isEmpty()) {
            return "  (no rows)\n";
        }
        Map<String, Integer> widths = new LinkedHashMap<>();
        for (Map<String, String> row : rows) {
            row.forEach((name, cell) -> widths.merge(name, Math.max(name.length(), cell.length()), Math::max));
        }
        StringBuilder text = new StringBuilder("  " + line(widths, name -> name));
        for (Map<String, String> row : rows) {
            text.append(other.rows.contains(row) ? "  " : "> ")
                    .append(line(widths, name -> row.getOrDefault(name, "")));
        }
        return text.toString();
    }

    private static String line(Map<String, Integer> widths, UnaryOperator<String> cell) {
        StringBuilder line = new StringBuilder();
        widths.forEach((name, width) -> line.append(String.format("%-" + (width + 2) + "s", cell.apply(name))));
        return line.toString().stripTrailing() + "\n";
    }
}
