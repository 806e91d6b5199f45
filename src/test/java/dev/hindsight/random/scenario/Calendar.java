package dev.hindsight.random.scenario;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** What a written time means in one dimension. All times are past ones. */
public record Calendar(Grain grain, ZoneId zone) {
    public static final Instant FOREVER = Instant.MAX;

    public enum Grain {
        DAY,
        SECOND,
        MICROSECOND
    }

    /** The time of a load or a row. The moment of a past day that is nearest to now is its close. */
    public Instant ofLoad(String time, Batch.Mode mode) {
        if (time.startsWith("9999")) {
            return FOREVER;
        }
        return grain == Grain.DAY && mode != Batch.Mode.IMPORT ? ofQuery(time) : startOf(time);
    }

    public Instant startOf(String time) {
        return isDate(time) ? startOf(LocalDate.parse(time)) : ofQuery(time);
    }

    public Instant ofQuery(String time) {
        if (isDate(time)) {
            return closeOf(LocalDate.parse(time));
        }
        return time.endsWith("Z")
                ? Instant.parse(time)
                : LocalDateTime.parse(time).atZone(zone).toInstant();
    }

    /** The moment before a period, which covers its first day whole if that is a bare date. */
    public Instant ofPeriodStart(String time) {
        return isDate(time) ? closeOf(LocalDate.parse(time).minusDays(1)) : ofQuery(time);
    }

    /** The meaning of {@code firstVersionFrom} and {@code endOfTime}. */
    public Instant ofSetting(LocalDate date) {
        return date.atStartOfDay(grain == Grain.DAY ? zone : ZoneOffset.UTC).toInstant();
    }

    public Instant cut(Instant time) {
        if (time.equals(FOREVER)) {
            return time;
        }
        return switch (grain) {
            case DAY -> startOf(dayOf(time));
            case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
            case MICROSECOND -> time;
        };
    }

    /** The last instant that is cut down to this tick. */
    public Instant lastOf(Instant tick) {
        return switch (grain) {
            case DAY -> closeOf(dayOf(tick));
            case SECOND -> tick.plusSeconds(1).minus(1, ChronoUnit.MICROS);
            case MICROSECOND -> tick;
        };
    }

    public Instant oneGrainBefore(Instant time) {
        return cut(time.minus(1, ChronoUnit.MICROS));
    }

    public String show(Instant time) {
        return grain == Grain.DAY ? dayOf(time).toString() : time.toString();
    }

    public LocalDate dayOf(Instant time) {
        return LocalDate.ofInstant(time, zone);
    }

    public Instant startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant();
    }

    public Instant closeOf(LocalDate day) {
        return startOf(day.plusDays(1)).minus(1, ChronoUnit.MICROS);
    }

    private static boolean isDate(String time) {
        return !time.contains("T");
    }
}
