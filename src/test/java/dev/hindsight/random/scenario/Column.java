package dev.hindsight.random.scenario;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column that is not part of the key, and how often it has been renamed and widened.
 *
 * @param feeds the ids of those that may say it, in order of precedence; with none, all may unless it is followed
 */
public record Column(
        Field field,
        Tracking tracking,
        List<Integer> feeds,
        int renames,
        int widenings,
        @Nullable From from) {

    /** Stands for the key's column, as the source of a followed one. */
    public static final Column ID = of(Field.ID, Tracking.PLAIN);

    /**
     * The parent's column that a column follows.
     *
     * @param origin the field whose values arrive here, through however many parents
     */
    public record From(Reference reference, Field source, String sourceName, Field origin) {}

    public record Tracking(
            @Nullable Integer scdType,
            boolean backfill,
            @Nullable String letterCase) {
        public static final Tracking PLAIN = new Tracking(null, false, null);
    }

    public static Column of(Field field, Tracking tracking) {
        return new Column(field, tracking, List.of(), 0, 0, null);
    }

    public String name() {
        return nameAfter(renames);
    }

    @Nullable
    public String renamedFrom() {
        return renames == 0 ? null : nameAfter(renames - 1);
    }

    private String nameAfter(int count) {
        return field.name().toLowerCase(Locale.ROOT) + (count == 0 ? "" : count);
    }

    public Field.Domain domain() {
        return origin().domain(widenings);
    }

    private Field origin() {
        return from == null ? field : from.origin();
    }

    public boolean follows(Reference reference) {
        return from != null && from.reference() == reference;
    }

    public Column following(Reference reference, Column source) {
        return new Column(
                field,
                tracking,
                feeds,
                renames,
                source.widenings,
                new From(reference, source.field, source.name(), source.origin()));
    }

    /** Only the fields whose values differ in case take the setting. */
    @Nullable
    public String letterCase() {
        return List.of(Field.CODE, Field.TOP_REGION, Field.MIDDLE_REGION).contains(origin())
                ? tracking.letterCase()
                : null;
    }

    public String inLetterCase(String value) {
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

    public Column renamed() {
        return new Column(field, tracking, feeds, renames + 1, widenings, from);
    }

    public Column widened() {
        return new Column(field, tracking, feeds, renames, widenings + 1, from);
    }

    public Column trackedAs(Tracking other) {
        return new Column(field, other, feeds, renames, widenings, from);
    }

    public Column fedBy(List<Integer> others) {
        return new Column(field, tracking, others, renames, widenings, from);
    }
}
