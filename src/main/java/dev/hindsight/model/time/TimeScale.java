package dev.hindsight.model.time;

import dev.hindsight.model.value.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;

/** How one dimension reads and shows time. */
public record TimeScale(Grain grain, ZoneId zone) {

    public Tick cut(Instant time) {
        return grain == Grain.DAY
                ? Tick.of(dayOf(time))
                : new Tick(Math.floorDiv(Micros.of(time), grain.micros()) * grain.micros());
    }

    /** A load's time as the API shows it: a date at day grain, and otherwise an instant in UTC. */
    public Temporal showLoadTime(Instant time) {
        return grain == Grain.DAY ? dayOf(time) : time;
    }

    public LocalDate dayOf(Instant time) {
        return LocalDate.ofInstant(time, zone);
    }

    public Instant startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant();
    }

    public Instant startOf(Tick tick) {
        return grain == Grain.DAY ? startOf(tick.date()) : Micros.toInstant(tick.micros());
    }

    /** The time itself, or the start of a bare date. */
    public Instant startOf(When when) {
        return when instanceof When.Moment moment ? moment.instant() : startOf(((When.Day) when).date());
    }

    /** The last instant that is cut down to the same tick. */
    public Instant closeOfTick(Instant time) {
        return grain == Grain.DAY
                ? closeOf(dayOf(time))
                : Micros.toInstant(cut(time).micros() + grain.micros() - 1);
    }

    public Instant closeOf(LocalDate day) {
        return startOf(day.plusDays(1)).minus(1, ChronoUnit.MICROS);
    }

    /**
     * The time of a load or a row. At day grain a bare date is the moment of that day nearest to the load's turn, so
     * that a rerun of a business date outranks the runs before it.
     */
    public Instant ofObservation(When when, Instant turn) {
        if (when instanceof When.Moment moment) {
            return moment.instant();
        }
        LocalDate day = ((When.Day) when).date();
        Instant start = startOf(day);
        if (grain != Grain.DAY || turn.isBefore(start)) {
            return start;
        }
        Instant close = closeOf(day);
        return turn.isAfter(close) ? close : turn;
    }

    /** The time that a query means. A bare date is the close of that day, so every grain gives the same answer. */
    public Instant ofQuery(When when) {
        return when instanceof When.Moment moment ? moment.instant() : closeOf(((When.Day) when).date());
    }

    /** Writes a time for a message: a midnight as its date, and any other time in UTC. */
    public String describe(Instant time) {
        return (startOf(dayOf(time)).equals(time) ? dayOf(time) : time).toString();
    }

    /** The type in which validity is stored and shown. */
    public ColumnType validityType() {
        return grain == Grain.DAY ? ColumnType.DATE : ColumnType.TIMESTAMP;
    }

    /** The tick as a value of {@link #validityType}. */
    public Object show(Tick tick) {
        return grain == Grain.DAY ? tick.date() : Micros.toInstant(tick.micros());
    }
}
