package dev.hindsight.random;

import java.time.LocalDate;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column that is not part of the key, and how often it has been renamed and widened. */
record Column(Field field, @Nullable Integer scdType, boolean backfill, int renames, int widenings) {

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

    /** Only a date changes its text when it is widened. */
    String widen(String value, Calendar calendar) {
        boolean wasDate = domain().type().equals("timestamp") && !value.equals(Values.NULL) && !value.contains("T");
        return wasDate ? calendar.startOf(LocalDate.parse(value)).toString() : value;
    }

    Column renamed() {
        return new Column(field, scdType, backfill, renames + 1, widenings);
    }

    Column widened() {
        return new Column(field, scdType, backfill, renames, widenings + 1);
    }

    Column trackedAs(Column other) {
        return new Column(field, other.scdType, other.backfill, renames, widenings);
    }
}
