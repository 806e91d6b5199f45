package dev.hindsight.input.suggest;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds the word that a database's export has for null. It counts only where it stands among numbers or dates. */
final class NullMarkerSearch {

    private static final Set<String> MARKERS = Set.of("NULL", "null", "\\N");
    private static final int MAX_ROWS = 10_000;

    private NullMarkerSearch() {}

    static Optional<String> in(Records records) {
        Map<Integer, String> markerByField = new TreeMap<>();
        var withNumbers = new BitSet();
        var withWords = new BitSet();
        for (Records.Row row = records.next(); row != null && row.number() <= MAX_ROWS; row = records.next()) {
            for (int field = 0; row.fault() == null && field < row.cells().length; field++) {
                String text = Cells.shown(row.cells()[field]);
                if (text != null && MARKERS.contains(text)) {
                    markerByField.put(field, text);
                } else if (text != null && !text.isEmpty()) {
                    (Character.isDigit(text.charAt(0)) || text.startsWith("-") ? withNumbers : withWords).set(field);
                }
            }
        }
        return markerByField.entrySet().stream()
                .filter(marked -> withNumbers.get(marked.getKey()) && !withWords.get(marked.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
