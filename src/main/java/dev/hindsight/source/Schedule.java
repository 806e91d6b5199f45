package dev.hindsight.source;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/** A cron expression on the clock of a time zone. */
final class Schedule {

    /**
     * One run, which stands for all firings from {@code due} until {@code following}.
     *
     * @param day from which the business date is counted
     */
    record Firing(Instant due, LocalDate day, Instant following) {}

    private final CronExpression cron;
    private final ZoneId zone;

    Schedule(String expression, ZoneId zone) {
        this.zone = zone;
        try {
            cron = CronExpression.parse(expression);
        } catch (IllegalArgumentException | DateTimeException | IndexOutOfBoundsException malformed) {
            throw refusal(expression);
        }
    }

    /**
     * When the clocks change, a run at a set hour still comes once that day. Spring's own reckoning would skip it in
     * spring and repeat it in autumn, which suits only a schedule for every hour.
     */
    Instant after(Instant time) {
        ZonedDateTime from = time.atZone(zone);
        if (firesEveryHour()) {
            return found(cron.next(from)).toInstant();
        }
        LocalDateTime next = from.toLocalDateTime();
        do {
            next = found(cron.next(next));
        } while (!next.atZone(zone).isAfter(from));
        return next.atZone(zone).toInstant();
    }

    /** The firing of a source that can only be read as it is now: one run, however many were missed. */
    Firing latest(Instant due, Instant now) {
        return new Firing(due, LocalDate.ofInstant(now, zone), after(now));
    }

    /** The firing of a source that can be read by date: one run for the first day that is owed. */
    Firing earliest(Instant due, Instant now) {
        LocalDate day = LocalDate.ofInstant(due, zone);
        Instant close = day.plusDays(1).atStartOfDay(zone).toInstant().minusSeconds(1);
        return new Firing(due, day, after(now.isBefore(close) ? now : close));
    }

    private boolean firesEveryHour() {
        return cron.toString().strip().matches("@hourly|\\S+\\s+\\S+\\s+(\\*|\\*/1|0-23)\\s.*");
    }

    private <T> T found(@Nullable T next) {
        if (next == null) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "schedule is " + Excerpt.quoted(cron.toString()) + ", which names a day that never comes.");
        }
        return next;
    }

    private static Problem refusal(String expression) {
        return ErrorCode.INVALID_DEFINITION.problem("schedule is " + Excerpt.quoted(expression)
                + ", and must be a cron expression of six fields: second, minute, hour, day, month and weekday."
                + " '0 0 2 * * *' is 02:00 every day.");
    }
}
