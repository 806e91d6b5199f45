package dev.hindsight.input.suggest;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.input.value.ValueReader.Context;
import dev.hindsight.model.When;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The start and end of each sampled row of what may be a history table. */
final class SampledSpans {

    /** An import takes any end from here on for no end. */
    private static final Instant OPEN = Instant.parse("2079-01-01T00:00:00Z");

    private static final Duration SHORTEST_DAY = Duration.ofHours(23);
    private static final Duration LONGEST_DAY = Duration.ofHours(25);

    /**
     * How each row is followed by the next of its member, under some key.
     *
     * @param exclusive the next starts where it ends
     * @param inclusive the next starts a day, or at most a second, after its end
     * @param overlapping the next starts shortly before its end, as in a table that was kept carelessly
     * @param simultaneous the next starts so early that the two are hardly of one member
     * @param followed all of these, and those that a gap follows
     */
    record Succession(int exclusive, int inclusive, int overlapping, int simultaneous, int followed) {

        /** The right key chains versions up. One that is too coarse piles them up, and one too fine does neither. */
        int merit() {
            return exclusive + inclusive + overlapping - simultaneous;
        }
    }

    private record Span(int row, Instant from, @Nullable Instant to) {}

    private final List<Span> byStart;

    private SampledSpans(List<Span> byStart) {
        this.byStart = byStart;
    }

    /** Empty if the fields do not hold times. Rows that repeat an earlier one, or that last no time, are left out. */
    static Optional<SampledSpans> of(
            SampledField from, @Nullable SampledField to, RowGroups distinctRows, Context context) {
        for (Context way : TypeSearch.waysOfWriting(context)) {
            var reader = new ValueReader(FieldSpec.end(from.name()), way);
            var seen = new HashSet<Integer>();
            var spans = new ArrayList<Span>();
            try {
                for (int row = 0; row < from.cells().size(); row++) {
                    Instant start = instant(reader, from.cells().get(row));
                    Instant end = to == null
                            ? null
                            : Objects.requireNonNullElse(
                                    instant(reader, to.cells().get(row)), OPEN);
                    if (start != null
                            && !start.equals(end)
                            && seen.add(distinctRows.ofRow()[row])) {
                        spans.add(new Span(row, start, end));
                    }
                }
                spans.sort(Comparator.comparing(Span::from));
                return Optional.of(new SampledSpans(spans));
            } catch (UnfitValue e) {
                // The other way of writing may read it.
            }
        }
        return Optional.empty();
    }

    Succession under(RowGroups members) {
        @Nullable Span[] latest = new Span[members.count()];
        int exclusive = 0;
        int inclusive = 0;
        int overlapping = 0;
        int simultaneous = 0;
        int followed = 0;
        for (Span next : byStart) {
            Span row = latest[members.ofRow()[next.row()]];
            latest[members.ofRow()[next.row()]] = next;
            if (row == null) {
                continue;
            }
            followed++;
            Instant end = row.to();
            if (row.from().equals(next.from()) || (end != null && !end.isBefore(OPEN))) {
                simultaneous++;
            } else if (end != null) {
                Duration gap = Duration.between(end, next.from());
                if (gap.isZero()) {
                    exclusive++;
                } else if (gap.isNegative() && gap.abs().compareTo(LONGEST_DAY) <= 0) {
                    overlapping++;
                } else if (gap.isNegative()) {
                    simultaneous++;
                } else if (isOneUnit(gap)) {
                    inclusive++;
                }
            }
        }
        return new Succession(exclusive, inclusive, overlapping, simultaneous, followed);
    }

    private static boolean isOneUnit(Duration gap) {
        return gap.compareTo(Duration.ofSeconds(1)) <= 0
                || (gap.compareTo(SHORTEST_DAY) >= 0 && gap.compareTo(LONGEST_DAY) <= 0);
    }

    private static @Nullable Instant instant(ValueReader reader, @Nullable Object cell) {
        Object when = cell == null ? null : reader.read(cell);
        if (when instanceof When.Day day) {
            return day.date().atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return when instanceof When.Moment moment ? moment.instant() : null;
    }
}
