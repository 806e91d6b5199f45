package dev.hindsight.input.suggest.history;

import dev.hindsight.input.suggest.sample.RowGroups;
import dev.hindsight.input.suggest.sample.SampledField;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The start and end of each sampled row of what may be a history table. */
final class SampledSpans {

    private static final Duration SHORTEST_DAY = Duration.ofHours(23);
    private static final Duration LONGEST_DAY = Duration.ofHours(25);

    /** @param to null if the row is open, or its end is not known */
    record Span(int row, Instant from, @Nullable Instant to, boolean open) {}

    private final List<Span> byStart = new ArrayList<>();
    private final @Nullable SampledField currentFlag;

    /** Rows that repeat an earlier one, that have no start, or that last no time, are left out. */
    SampledSpans(
            SampledTimes starts,
            @Nullable SampledTimes ends,
            @Nullable SampledField currentFlag,
            RowGroups distinctRows) {
        this.currentFlag = currentFlag != null && BookkeepingFields.isFlag(currentFlag) ? currentFlag : null;
        var seen = new HashSet<Integer>();
        for (int row = 0; row < starts.instants().size(); row++) {
            Instant start = starts.instants().get(row);
            boolean open = ends != null && ends.isOpen(row);
            Instant end = ends == null || open ? null : ends.instants().get(row);
            if (start != null && !start.equals(end) && seen.add(distinctRows.ofRow()[row])) {
                byStart.add(new Span(row, start, end, open));
            }
        }
        byStart.sort(Comparator.comparing(Span::from));
    }

    /** Each member's rows, in order of time. */
    Collection<List<Span>> ofEach(RowGroups members) {
        return byStart.stream()
                .collect(Collectors.groupingBy(span -> members.ofRow()[span.row()]))
                .values();
    }

    Succession under(RowGroups members) {
        int exclusive = 0;
        int inclusive = 0;
        int overlapping = 0;
        int leftOpen = 0;
        int simultaneous = 0;
        int current = 0;
        Collection<List<Span>> histories = ofEach(members);
        for (List<Span> history : histories) {
            current += history.get(history.size() - 1).open() ? 1 : 0;
            for (int next = 1; next < history.size(); next++) {
                Span span = history.get(next - 1);
                Instant nextStart = history.get(next).from();
                if (span.from().equals(nextStart)) {
                    simultaneous++;
                } else if (span.to() != null) {
                    Duration gap = Duration.between(span.to(), nextStart);
                    if (gap.isZero()) {
                        exclusive++;
                    } else if (gap.isNegative() && gap.abs().compareTo(LONGEST_DAY) <= 0) {
                        overlapping++;
                    } else if (gap.isNegative()) {
                        simultaneous++;
                    } else if (isOneUnit(gap)) {
                        inclusive++;
                    }
                } else if (span.open() && currentFlag == null) {
                    leftOpen++;
                } else if (currentFlag != null && BookkeepingFields.isSet(currentFlag, span.row())) {
                    simultaneous++;
                } else if (span.open()) {
                    overlapping++;
                }
            }
        }
        int followed = byStart.size() - histories.size();
        return new Succession(
                exclusive, inclusive, overlapping, leftOpen, simultaneous, followed, current, histories.size());
    }

    private static boolean isOneUnit(Duration gap) {
        return gap.compareTo(Duration.ofSeconds(1)) <= 0
                || (gap.compareTo(SHORTEST_DAY) >= 0 && gap.compareTo(LONGEST_DAY) <= 0);
    }
}
