package dev.hindsight.output;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a row's instants as the clocks of a zone show them. Each keeps its offset, and so loads back as it was. */
public final class LocalTimes {

    private LocalTimes() {}

    public static List<@Nullable Object> in(ZoneId zone, List<? extends @Nullable Object> row) {
        List<@Nullable Object> local = new ArrayList<>(row);
        local.replaceAll(value -> value instanceof Instant instant ? text(instant.atZone(zone)) : value);
        return local;
    }

    /** The ends of time stay recognisable, and few programs read the offsets with seconds of before standard time. */
    private static Object text(ZonedDateTime time) {
        return time.getYear() <= 1 || time.getYear() >= 9999 || time.getOffset().getTotalSeconds() % 60 != 0
                ? time.toInstant()
                : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
}
