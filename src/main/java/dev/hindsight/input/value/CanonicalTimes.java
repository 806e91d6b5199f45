package dev.hindsight.input.value;

import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.time.When;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Turns any {@code java.time} value with a date in it into a canonical date, timestamp or {@link When}. */
final class CanonicalTimes {

    /** The first and the last instant that are in the years 1 to 9999 in any time zone. */
    private static final Instant FIRST = LocalDate.of(1, 1, 1).atStartOfDay().toInstant(ZoneOffset.MAX);

    private static final Instant LAST =
            LocalDate.of(9999, 12, 31).atTime(LocalTime.MAX).toInstant(ZoneOffset.MIN);

    static final When OPEN_END = new When.Day(LocalDate.of(9999, 12, 31));

    private CanonicalTimes() {}

    /** Reads PostgreSQL's two infinities into the values that its driver gives for them. Any other text gives null. */
    static @Nullable Temporal infinite(String text) {
        if (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("+infinity")) {
            return LocalDate.MAX;
        }
        return text.equalsIgnoreCase("-infinity") ? LocalDate.MIN : null;
    }

    static Instant sinceEpoch(BigDecimal count, ReadOptions.Epoch epoch) {
        int decimals = switch (epoch) {
            case SECONDS -> 0;
            case MILLIS -> 3;
            case MICROS -> 6;
        };
        BigDecimal seconds = count.movePointLeft(decimals);
        if (count.scale() > 0) {
            throw new UnfitValue("Has a fraction, and epoch reads only whole numbers. Write it in a smaller unit.");
        } else if (seconds.doubleValue() < FIRST.getEpochSecond() || seconds.doubleValue() > LAST.getEpochSecond()) {
            throw new UnfitValue("Outside the years 1 to 9999. Check that epoch names the unit that it counts.");
        }
        return Instant.EPOCH.plus(seconds.movePointRight(6).longValueExact(), ChronoUnit.MICROS);
    }

    static boolean isInfinity(Temporal time) {
        return isInYear(time, Year.MAX_VALUE);
    }

    static void requireFinite(Temporal time) {
        if (isInfinity(time)) {
            throw new UnfitValue("Only the end of a row can be infinity. Write a date, such as 9999-12-31.");
        } else if (isInYear(time, Year.MIN_VALUE)) {
            throw new UnfitValue("-infinity is no date. Write one that is before all others, such as 1900-01-01.");
        }
    }

    private static boolean isInYear(Temporal time, int year) {
        return time.isSupported(ChronoField.YEAR) && time.get(ChronoField.YEAR) == year;
    }

    /** A time counts as a date at midnight only, since anything else would be cut. */
    static LocalDate date(Temporal time, ZoneId zone) {
        if (time instanceof LocalDate date) {
            if (date.getYear() < 1 || date.getYear() > 9999) {
                throw outOfRange();
            }
            return date;
        }
        Instant instant = timestamp(time, zone);
        if (!(time instanceof Instant) && LocalTime.from(time).equals(LocalTime.MIDNIGHT)) {
            return date(LocalDate.from(time), zone);
        }
        LocalDate inZone = LocalDate.ofInstant(instant, zone);
        if (!inZone.atStartOfDay(zone).toInstant().equals(instant)) {
            throw new UnfitValue("Has a time of day, which a date would lose. Declare the column as timestamp.");
        }
        return date(inZone, zone);
    }

    static Instant timestamp(Temporal time, ZoneId zone) {
        Instant instant = instant(time, zone);
        if (instant.isBefore(FIRST) || instant.isAfter(LAST)) {
            throw outOfRange();
        }
        return instant;
    }

    static When when(Temporal time, ZoneId zone) {
        if (time instanceof LocalDate) {
            return new When.Day(date(time, zone));
        }
        return new When.Moment(timestamp(time, zone));
    }

    private static Instant instant(Temporal time, ZoneId zone) {
        Instant instant;
        if (time instanceof OffsetDateTime withOffset) {
            instant = withOffset.toInstant();
        } else if (time instanceof LocalDateTime local) {
            instant = local.atZone(zone).toInstant();
        } else if (time instanceof LocalDate date) {
            instant = date.atStartOfDay(zone).toInstant();
        } else if (time instanceof ZonedDateTime || time instanceof Instant) {
            instant = Instant.from(time);
        } else {
            throw new UnfitValue("Has no date in it. Declare the column as text.");
        }
        return instant.truncatedTo(ChronoUnit.MICROS);
    }

    private static UnfitValue outOfRange() {
        return new UnfitValue("Outside the years 1 to 9999.");
    }
}
