package dev.hindsight.model.time;

import java.time.LocalDate;

/**
 * A time cut down to a dimension's grain. At day grain it is the local date, held as that date's midnight in UTC, so
 * that stored days do not move when a zone's rules do.
 *
 * @param micros since 1970
 */
public record Tick(long micros) implements Comparable<Tick> {

    /** The end of a version that has not ended. */
    public static final Tick OPEN = new Tick(Long.MAX_VALUE);

    public static Tick of(LocalDate date) {
        return new Tick(date.toEpochDay() * Grain.DAY.micros());
    }

    public static Tick earlier(Tick one, Tick other) {
        return other.isBefore(one) ? other : one;
    }

    public boolean isBefore(Tick other) {
        return micros < other.micros;
    }

    /** A time within the tick before this one. */
    public Tick justBefore() {
        return new Tick(micros - 1);
    }

    public boolean isOpen() {
        return micros == OPEN.micros;
    }

    public LocalDate date() {
        return LocalDate.ofEpochDay(Math.floorDiv(micros, Grain.DAY.micros()));
    }

    @Override
    public int compareTo(Tick other) {
        return Long.compare(micros, other.micros);
    }
}
