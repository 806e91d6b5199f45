package dev.hindsight.input.suggest;

import dev.hindsight.input.suggest.sample.FileSample;
import dev.hindsight.input.suggest.sample.KeyCandidates;
import dev.hindsight.input.suggest.sample.LetterCases;
import dev.hindsight.input.suggest.sample.RowGroups;
import dev.hindsight.input.suggest.sample.SampledField;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds few fields that tell a sample's rows apart, and that look as if they were meant to. */
final class KeySearch {

    private static final List<ColumnType> IDENTIFYING = List.of(ColumnType.TEXT, ColumnType.INTEGER, ColumnType.DATE);
    private static final Pattern CASELESS_NAME = Pattern.compile(".*(mail|domain|host|user_?name|login).*");

    private final KeyCandidates candidates;
    private final List<Integer> files;

    /** Groups the rows by their file and their own time. A member may have one row in each group. */
    private final RowGroups times;

    private final int distinctRows;

    KeySearch(KeyCandidates candidates, FileSample sample) {
        this.candidates = candidates;
        this.times = RowGroups.by(sample.times()).splitBy(List.of(RowGroups.by(sample.files())));
        this.files = sample.files();
        this.distinctRows = distinct(candidates.fields());
    }

    /** Finds the likeliest key or, in several files, the key that most rows keep from one file to the next. */
    List<SampledField> find(Consumer<String> doubts) {
        List<SampledField> likeliest = likeliest();
        List<List<SampledField>> keys = withRivals(likeliest);
        List<SampledField> key =
                keys.stream().max(Comparator.comparing(this::keptRows)).orElseThrow();
        int kept = keptRows(key);
        SampledField first = candidates.fields().get(0);
        // More parts make a key likelier to change, so a longer key is a rival only if it alone has the first field.
        keys.stream()
                .filter(rival -> rival.size() <= key.size() || (rival.contains(first) && !key.contains(first)))
                .filter(rival -> !rival.equals(key) && keptRows(rival) == kept)
                .filter(rival -> rival.stream().allMatch(KeySearch::identifies))
                .filter(rival -> !key.stream().allMatch(SampledField::isNamedAsKey))
                .findFirst()
                .ifPresent(
                        rival -> doubts.accept(
                                "The key could also be " + SampledField.listed(rival)
                                        + ". Take the one whose values never change, since a new key is a new member. Extracts of several days would tell."));
        return key;
    }

    /** Counts the rows that a key finds again in a later file. Any file has row numbers, so half of the fields must agree too. */
    private int keptRows(List<SampledField> key) {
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
        long agreeing = fields.stream()
                .filter(field -> field.ofRow()[one] == field.ofRow()[other])
                .count();
        return agreeing * 2 >= fields.size();
    }

    /** Lists the key, and then the other keys that tell the rows apart and need all of their parts for that. */
    private List<List<SampledField>> withRivals(List<SampledField> key) {
        List<List<SampledField>> keys = new ArrayList<>(List.of(key));
        KeyCandidates.combinationsOf(candidates.that(field -> !field.hasGaps() && identifies(field)))
                .forEachOrdered(rival -> {
                    if (keys.stream().noneMatch(rival::containsAll) && isUnique(rival)) {
                        keys.add(rival);
                    }
                });
        return keys;
    }

    /** Amounts and times are often unique by chance, so they come late, and so do fields with gaps. */
    private List<SampledField> likeliest() {
        List<SampledField> filled = candidates.that(field -> !field.hasGaps());
        // Leading fields with names such as order_id and line_no outrank any one field further right.
        List<SampledField> leading = candidates.fields().stream()
                .takeWhile(field -> filled.contains(field) && field.isNamedAsKey())
                .toList();
        return smallestAmong(candidates.that(leading::contains))
                .or(() -> withNextIfItHasGaps(leading))
                .or(() -> smallestAmong(candidates.that(field -> !field.hasGaps() && identifies(field)))
                        .map(this::steadied))
                .or(() -> smallestAmong(filled))
                .or(() -> allThatAreNeeded(filled))
                .or(() -> smallestAmong(candidates.that(KeySearch::identifies)))
                .or(() -> allThatAreNeeded(candidates.that(field -> true)))
                .orElseThrow(KeySearch::noKey);
    }

    private static Problem noKey() {
        return ErrorCode.INVALID_VALUE.problem("No columns, of which one is filled in every row, tell the"
                + " sample's rows apart, so it has no key. Send a sample with one row for each member.");
    }

    /**
     * Whether values of this part of the key that differ only in letter case are of one member. Their rows must not
     * then conflict. Identifiers do differ by case alone, so the rows must also agree, unless the field holds addresses.
     */
    boolean ignoresCase(SampledField part, List<SampledField> key) {
        RowGroups folded = LetterCases.ignoring(part);
        List<SampledField> others = candidates.fields().stream()
                .filter(field -> !field.equals(part))
                .toList();
        RowGroups members = folded.splitBy(
                candidates.valuesOf(others.stream().filter(key::contains).toList()));
        if (members.count() == RowGroups.byAll(candidates.valuesOf(key)).count()) {
            return false;
        } else if (CASELESS_NAME.matcher(part.words()).matches()) {
            members = members.splitBy(List.of(times));
        } else if (key.containsAll(others)) {
            return false;
        }
        return members.splitBy(candidates.valuesOf(others)).count() == members.count();
    }

    /**
     * A code that a few rows share, such as a ticker, is meant to be told apart by a field with few values, such as its
     * exchange. A name does that too, but only by chance, and it changes.
     */
    private List<SampledField> steadied(List<SampledField> key) {
        SampledField first = candidates.fields().get(0);
        boolean isOnlyAName = key.size() == 1
                && key.get(0).isProse()
                && !first.isProse()
                && distinct(List.of(first)) >= Math.sqrt(distinctRows);
        SampledField code = isOnlyAName ? first : key.get(0);
        if (!(isOnlyAName || key.size() == 2)
                || key.get(key.size() - 1).isNamedAsKey()
                || code.hasGaps()
                || !identifies(code)) {
            return key;
        }
        return candidates
                .that(field -> !field.equals(code) && !field.hasGaps() && field.type() == ColumnType.TEXT)
                .stream()
                .filter(field -> distinct(List.of(field)) < distinct(List.of(key.get(key.size() - 1))))
                .filter(field -> isUnique(List.of(code, field)))
                .min(Comparator.comparing(field -> distinct(List.of(field))))
                .map(field -> List.of(code, field))
                .orElse(key);
    }

    /** Tries the leading fields with an optional one after them, such as a code and the date of its withdrawal. */
    private Optional<List<SampledField>> withNextIfItHasGaps(List<SampledField> leading) {
        List<SampledField> fields = candidates.fields();
        if (leading.isEmpty() || leading.size() == fields.size()) {
            return Optional.empty();
        }
        SampledField next = fields.get(leading.size());
        return Optional.of(fields.subList(0, leading.size() + 1))
                .filter(key -> next.hasGaps() && candidates.contains(next) && identifies(next) && isUnique(key));
    }

    private Optional<List<SampledField>> smallestAmong(List<SampledField> among) {
        return KeyCandidates.combinationsOf(among).filter(this::isUnique).findFirst();
    }

    /** Builds a key from each candidate that tells more rows apart than those before it do. */
    private Optional<List<SampledField>> allThatAreNeeded(List<SampledField> among) {
        var key = new ArrayList<SampledField>();
        RowGroups groups = times;
        for (SampledField field : among) {
            RowGroups finer = groups.splitBy(candidates.valuesOf(List.of(field)));
            if (finer.count() > groups.count()) {
                key.add(field);
                groups = finer;
            }
        }
        return KeyCandidates.alwaysHasAValue(key) && groups.count() == distinctRows
                ? Optional.of(key)
                : Optional.empty();
    }

    /** Identical rows count once, and rows with different times of their own may be of one member. */
    private boolean isUnique(List<SampledField> key) {
        return distinct(key) == distinctRows;
    }

    private int distinct(List<SampledField> fields) {
        return times.splitBy(candidates.valuesOf(fields)).count();
    }

    private static boolean identifies(SampledField field) {
        return field.isNamedAsKey() || IDENTIFYING.contains(field.type());
    }
}
