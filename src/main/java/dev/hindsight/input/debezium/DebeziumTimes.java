package dev.hindsight.input.debezium;

import static java.time.temporal.ChronoUnit.DAYS;

import dev.hindsight.input.cell.Cells.Nested;
import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.value.UnfitValue;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Dates and times in each of Debezium's {@code time.precision.mode}s. A cell in another form is left as it is. */
final class DebeziumTimes {

    private static final String INFINITY = "Stands for infinity, which is no time.";

    /** The mode {@code isostring} writes a timestamp in UTC, and with no zero at the end of its fraction. */
    private static final Pattern ISO_STRING =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{0,8}[1-9])?Z");

    private DebeziumTimes() {}

    /** A timestamp without a zone is counted as if its clock were in UTC, so it stays a local time here. */
    static Object sinceEpoch(Object cell, ChronoUnit unit) {
        if (!(cell instanceof Numeral numeral)) {
            return cell;
        }
        long count = Long.parseLong(numeral.spelling());
        if (count == Long.MAX_VALUE || count == Long.MIN_VALUE) {
            throw new UnfitValue(INFINITY);
        }
        return unit == DAYS
                ? LocalDate.ofEpochDay(count)
                : LocalDate.EPOCH.atStartOfDay().plus(count, unit);
    }

    static Object sinceMidnight(Object cell, ChronoUnit unit) {
        return cell instanceof Numeral numeral ? clock(Duration.of(Long.parseLong(numeral.spelling()), unit)) : cell;
    }

    static Object withoutZ(Object cell) {
        return cell instanceof String text && text.endsWith("Z") ? text.substring(0, text.length() - 1) : cell;
    }

    /** Whether the text may be a timestamp with no zone, whose clock would mean another instant in the given one. */
    static boolean mayHaveFalseZ(String text, ZoneId zone) {
        return !zone.normalized().equals(ZoneOffset.UTC)
                && ISO_STRING.matcher(text).matches()
                && !zone.getRules()
                        .getOffset(Instant.parse(text).atOffset(ZoneOffset.UTC).toLocalDateTime())
                        .equals(ZoneOffset.UTC);
    }

    /** A value of the mode {@code structured} shows by its parts what it is, so it needs no schema. */
    static Object structured(Nested cell) {
        JsonNode parts = EventSchema.tree(cell.json());
        if (parts.hasNonNull("specialValue")) {
            throw new UnfitValue(INFINITY);
        }
        boolean zoned = parts.path("offsetSeconds").isInt();
        if (parts.path("year").isInt() && parts.path("day").isInt()) {
            LocalDate date = LocalDate.of(whole(parts, "year"), whole(parts, "month"), whole(parts, "day"));
            if (!parts.has("hour")) {
                return date;
            }
            var timestamp = date.atStartOfDay().plus(timeOfDay(parts));
            return zoned ? timestamp.atOffset(offset(parts)) : timestamp;
        } else if (parts.path("hour").isInt() && parts.path("second").isInt()) {
            Object time = clock(timeOfDay(parts));
            return zoned ? time.toString() + offset(parts) : time;
        }
        return parts.path("hours").isInt() && parts.path("seconds").isIntegralNumber() ? span(parts) : cell;
    }

    private static Duration timeOfDay(JsonNode parts) {
        return Duration.ofHours(whole(parts, "hour"))
                .plusMinutes(whole(parts, "minute"))
                .plusSeconds(whole(parts, "second"))
                .plusNanos(whole(parts, "nanos"));
    }

    /** Reads MySQL's {@code TIME}, or an interval. One with days, months or years is written as in ISO 8601. */
    private static Object span(JsonNode parts) {
        Period days = Period.of(whole(parts, "years"), whole(parts, "months"), whole(parts, "days"));
        Duration time = Duration.ofHours(whole(parts, "hours"))
                .plusMinutes(whole(parts, "minutes"))
                .plusSeconds(whole(parts, "seconds"))
                .plusNanos(whole(parts, "nanos"));
        return days.isZero() ? clock(time) : days + time.toString().substring("P".length());
    }

    /** PostgreSQL's {@code TIME} reaches 24:00, and MySQL's is a span of up to 838 hours either way. */
    private static Object clock(Duration time) {
        if (!time.isNegative() && time.toDays() == 0) {
            return LocalTime.ofNanoOfDay(time.toNanos());
        }
        Duration size = time.abs();
        String minutes = LocalTime.ofNanoOfDay(size.minusHours(size.toHours()).toNanos())
                .toString()
                .substring("00".length());
        return String.format(Locale.ROOT, "%s%02d%s", time.isNegative() ? "-" : "", size.toHours(), minutes);
    }

    private static ZoneOffset offset(JsonNode parts) {
        return ZoneOffset.ofTotalSeconds(whole(parts, "offsetSeconds"));
    }

    private static int whole(JsonNode parts, String name) {
        return parts.hasNonNull(name) ? Integer.parseInt(parts.path(name).toString()) : 0;
    }
}
