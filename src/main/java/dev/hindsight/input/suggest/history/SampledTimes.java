package dev.hindsight.input.suggest.history;

import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.suggest.sample.SampledField;
import dev.hindsight.input.suggest.sample.TypeSearch;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.time.When;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A field's sampled cells as the starts or the ends of rows.
 *
 * @param instants null where a row has no value, or one that is no time
 * @param unreadable the rows whose value is no time
 */
record SampledTimes(SampledField field, List<@Nullable Instant> instants, BitSet unreadable) {

    /** An import takes any end from here on for no end. */
    private static final Instant OPEN = Instant.parse("2079-01-01T00:00:00Z");

    /** Reads the field in whichever date order leaves the fewest values unreadable. */
    static SampledTimes of(SampledField field, ValueReader.Context context) {
        return TypeSearch.waysOfWriting(context).stream()
                .map(way -> read(field, new ValueReader(FieldSpec.end(field.name()), way)))
                .min(Comparator.comparing(times -> times.unreadable().cardinality()))
                .orElseThrow();
    }

    /** Whether at least half of the values are times. A few impossible dates do not disqualify a field. */
    boolean areTimes() {
        return unreadable.cardinality()
                <= instants.stream().filter(Objects::nonNull).count();
    }

    boolean isOpen(int row) {
        Instant end = instants.get(row);
        return !unreadable.get(row) && (end == null || !end.isBefore(OPEN));
    }

    Optional<String> doubt() {
        return unreadable.stream()
                .boxed()
                .findFirst()
                .map(row -> "%s holds %s, which is no date. Mend that before the import."
                        .formatted(Excerpt.quoted(field.name()), Excerpt.quoted(field.shown(row))));
    }

    private static SampledTimes read(SampledField field, ValueReader reader) {
        var times = new SampledTimes(field, new ArrayList<>(), new BitSet());
        for (Object cell : field.cells()) {
            try {
                times.instants.add(instant(cell == null ? null : reader.read(cell)));
            } catch (UnfitValue noTime) {
                times.unreadable.set(times.instants.size());
                times.instants.add(null);
            }
        }
        return times;
    }

    private static @Nullable Instant instant(@Nullable Object when) {
        if (when instanceof When.Day day) {
            return day.date().atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return when instanceof When.Moment moment ? moment.instant() : null;
    }
}
