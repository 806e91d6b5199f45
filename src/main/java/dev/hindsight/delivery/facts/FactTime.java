package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactColumn;
import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.TimeScale;
import java.time.LocalDate;

/**
 * Reads a fact's time in SQL as a lookup reads it: a date is the close of its day, and a time with no offset is in the
 * dimension's zone.
 *
 * @param value the column, as SQL
 */
record FactTime(FactDialect dialect, FactColumn column, String value, TimeScale scale) {

    static boolean canBeIn(FactColumn column) {
        return column.kind() == FactColumn.Kind.DATE || column.isTimestamp() || column.isNumber();
    }

    /** The time in the type of a version's start and end. It is null for an integer that is no date. */
    String asValidity() {
        boolean byDay = scale.grain() == Grain.DAY;
        String time = dialect.validTime(value);
        return switch (column.kind()) {
            case LOCAL_TIME -> byDay ? dayOf(time) : dialect.instantOf(time, scale.zone());
            case INSTANT -> byDay ? dayOf(dialect.localTimeOf(time, scale.zone())) : time;
            default -> {
                String day = column.isNumber() ? "(" + dialect.dateOf(dialect.whole(column, value)) + ")" : time;
                yield byDay ? day : closeOf(day);
            }
        };
    }

    /** A condition that the fact is not dated before a day of the dimension's zone. A fact with no time is not, nor one with a stand-in such as -1. */
    String isNotBefore(LocalDate day) {
        String start = column.kind() == FactColumn.Kind.INSTANT
                ? dialect.literal(scale.startOf(day))
                : startOf(dialect.literal(day));
        return "(%1$s >= %2$s or %1$s is null or %3$s)"
                .formatted(value, start, column.isNumber() ? value + " < 10000101" : "false");
    }

    /**
     * A condition that an index can serve, and that holds for every fact from a version's start or end on. Where an instant meets
     * a day, two days are to spare for the zones.
     */
    String mayBeFrom(String time) {
        if (scale.grain() == Grain.DAY && column.kind() != FactColumn.Kind.INSTANT) {
            return value + " >= " + startOf(time);
        }
        return value + " >= "
                + startOf("cast(greatest(%s, date '0001-01-03') - interval '2' day as date)".formatted(dayOf(time)));
    }

    private String startOf(String day) {
        return column.isNumber()
                ? dialect.toInteger(
                        "extract(year from %1$s) * 10000 + extract(month from %1$s) * 100 + extract(day from %1$s)"
                                .formatted(day))
                : day;
    }

    /** MariaDB has no day after the year 9999, so the last day's start stands in for its close. */
    private String closeOf(String day) {
        return "coalesce(%s - interval '0.000001' second, %s)"
                .formatted(
                        dialect.instantOf("(" + day + " + interval '1' day)", scale.zone()),
                        dialect.instantOf("(" + day + " + interval '0' day)", scale.zone()));
    }

    private static String dayOf(String localTime) {
        return "cast(" + localTime + " as date)";
    }
}
