package dev.hindsight.random;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column that is not part of the key, and how often it has been renamed and widened.
 *
 * @param feeds the ids of those that may say it, in order of precedence; with none, all may
 */
record Column(Field field, Tracking tracking, List<Integer> feeds, int renames, int widenings) {

    record Tracking(
            @Nullable Integer scdType,
            boolean backfill,
            @Nullable String letterCase) {
        static final Tracking PLAIN = new Tracking(null, false, null);
    }

    static Column of(Field field, Tracking tracking) {
        return new Column(field, tracking, List.of(), 0, 0);
    }

    String name() {
        return nameAfter(renames);
    }

    @Nullable
    String renamedFrom() {
        return renames == 0 ? null : nameAfter(renames - 1);
    }

    private String nameAfter(int count) {
        return field.name().toLowerCase(Locale.ROOT) + (count == 0 ? "" : count);
    }

    Field.Domain domain() {
        return field.domain(widenings);
    }

    /** Only the field whose values differ in case takes the setting. */
    @Nullable
    String letterCase() {
        return field == Field.CODE ? tracking.letterCase() : null;
    }

    String inLetterCase(String value) {
        if (letterCase() == null || value.equals(Values.NULL)) {
            return value;
        }
        return "lower".equals(letterCase()) ? value.toLowerCase(Locale.ROOT) : value.toUpperCase(Locale.ROOT);
    }

    /** Only a date changes its text when it is widened. */
    String widen(String value, Calendar calendar) {
        boolean wasDate = domain().type().equals("timestamp") && !value.equals(Values.NULL) && !value.contains("T");
        return wasDate ? calendar.startOf(LocalDate.parse(value)).toString() : value;
    }

    Column renamed() {
        return new Column(field, tracking, feeds, renames + 1, widenings);
    }

    Column widened() {
        return new Column(field, tracking, feeds, renames, widenings + 1);
    }

    Column trackedAs(Tracking other) {
        return new Column(field, other, feeds, renames, widenings);
    }

    Column fedBy(List<Integer> others) {
        return new Column(field, tracking, others, renames, widenings);
    }
}
