package dev.hindsight.input.suggest.history;

import dev.hindsight.input.spec.HistoryTableFields;
import dev.hindsight.input.suggest.sample.FileSample;
import dev.hindsight.input.suggest.sample.SampledField;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the fields that may be a row's start and end: by their names first, and then by their values. */
final class ValiditySearch {

    private static final int MAX_PAIRS_BY_VALUE = 3;
    private static final int MAX_TIME_FIELDS = 12;

    /** @param byName whether the names are those of a start and an end */
    record Validity(HistoryTableFields names, boolean byName) {}

    private ValiditySearch() {}

    static List<Validity> in(FileSample sample) {
        List<String> fields = sample.fields().stream().map(SampledField::name).toList();
        Optional<HistoryTableFields> named = HistoryTableFields.among(fields);
        List<SampledTimes> times = sample.fields().stream()
                .filter(SampledField::isMostlyTimes)
                .limit(MAX_TIME_FIELDS)
                .map(field -> SampledTimes.of(field, sample.context()))
                .toList();
        Stream<HistoryTableFields> byValue = times.stream()
                .flatMap(starts -> times.stream()
                        .filter(ends -> !ends.field().equals(starts.field()) && maySpan(starts, ends))
                        .map(ends -> HistoryTableFields.spanning(
                                starts.field().name(), ends.field().name(), fields)))
                .limit(MAX_PAIRS_BY_VALUE);
        return Stream.concat(
                        named.stream().map(names -> new Validity(names, true)),
                        byValue.map(names -> new Validity(names, false)))
                .toList();
    }

    /** Whether some rows are open and some are closed, and nearly all closed ones end after they start. */
    private static boolean maySpan(SampledTimes starts, SampledTimes ends) {
        int open = 0;
        int inOrder = 0;
        int swapped = 0;
        for (int row = 0; row < starts.instants().size(); row++) {
            Instant start = starts.instants().get(row);
            Instant end = ends.instants().get(row);
            if (start != null && ends.isOpen(row)) {
                open++;
            } else if (start != null && end != null) {
                inOrder += end.isBefore(start) ? 0 : 1;
                swapped += end.isBefore(start) ? 1 : 0;
            }
        }
        return open > 0 && inOrder > swapped * 10;
    }
}
