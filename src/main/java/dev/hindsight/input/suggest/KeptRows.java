package dev.hindsight.input.suggest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the rows that a key finds again in the file after theirs. */
record KeptRows(KeyCandidates candidates, List<Integer> files) {

    /** A row number is in every file too, so half of the two rows' fields must agree. */
    int under(List<SampledField> key) {
        List<RowGroups> fields = candidates.valuesOf(candidates.fields());
        int[] members = RowGroups.byAll(candidates.valuesOf(key)).ofRow();
        Map<Integer, Integer> lastRows = new HashMap<>();
        int kept = 0;
        for (int row = 0; row < members.length; row++) {
            Integer earlier = lastRows.put(members[row], row);
            if (earlier != null && files.get(earlier) < files.get(row) && areAlike(fields, earlier, row)) {
                kept++;
            }
        }
        return kept;
    }

    private static boolean areAlike(List<RowGroups> fields, int one, int other) {
        return fields.stream()
                                .filter(field -> field.ofRow()[one] == field.ofRow()[other])
                                .count()
                        * 2
                >= fields.size();
    }
}
