package dev.hindsight.store;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Converts between instants and a zone's local times in SQL, by Java's rules for the zone. The zone is never named,
 * because a server may lack the name, take it for an abbreviation, or have other rules for it than those that dated
 * the rows.
 */
public final class ZoneSql {

    /** Any year will do: a yearly change of the clocks lies the same distance from its Monday in all of them. */
    private static final int SAMPLE_YEAR = 2001;

    private final ZoneRules rules;

    public ZoneSql(ZoneId zone) {
        rules = zone.getRules();
    }

    /** The {@code timestamp} that the zone's clocks show at a {@code timestamptz}. */
    public String localTimeOf(String instant) {
        String utc = "(" + instant + " at time zone 'UTC')";
        return "(%s + %s)".formatted(utc, offsetAt(utc, ZoneSql::inUtc));
    }

    /** The {@code timestamptz} of a {@code timestamp}. A time that is skipped or repeated has the earlier offset. */
    public String instantOf(String localTime) {
        return "((%s - %s) at time zone 'UTC')".formatted(localTime, offsetAt(localTime, ZoneSql::laterLocalTime));
    }

    /** @param start gives the first {@code time} that has a transition's new offset */
    private String offsetAt(String time, Function<ZoneOffsetTransition, LocalDateTime> start) {
        List<ZoneOffsetTransition> transitions = rules.getTransitions();
        if (transitions.isEmpty()) {
            return interval(rules.getOffset(LocalDateTime.MIN));
        }
        ZoneOffsetTransition last = transitions.get(transitions.size() - 1);
        String listed = "('{%s,%d}'::integer[])[width_bucket(%s, '{%s}'::timestamp[]) + 1] * interval '1 second'"
                .formatted(
                        join(transitions, change -> change.getOffsetBefore().getTotalSeconds()),
                        last.getOffsetAfter().getTotalSeconds(),
                        time,
                        join(transitions, start));
        List<ZoneOffsetTransitionRule> yearly = rules.getTransitionRules();
        if (yearly.isEmpty()) {
            return listed;
        }
        var offset = new StringBuilder("case when %s <= '%s' then %s".formatted(time, start.apply(last), listed));
        for (ZoneOffsetTransitionRule rule : yearly) {
            offset.append(" when %s < %s then %s"
                    .formatted(time, startInYearOf(time, rule, start), interval(rule.getOffsetBefore())));
        }
        return offset + " else " + interval(yearly.get(yearly.size() - 1).getOffsetAfter()) + " end";
    }

    /**
     * A rule reads like "the first Sunday from 25 March on". That Sunday is in the same week as 25 March, and a first
     * Friday would be in the same week as 27 March. So the rule is a fixed distance from the Monday of a fixed date.
     */
    private static String startInYearOf(
            String time, ZoneOffsetTransitionRule rule, Function<ZoneOffsetTransition, LocalDateTime> start) {
        DayOfWeek weekday = rule.getDayOfWeek();
        int day = rule.getDayOfMonthIndicator();
        // A negative day counts back from the end of the month, and the weekday is then the last one up to it.
        int months = rule.getMonth().getValue() - (day < 0 ? 0 : 1);
        int days = (day < 0 ? day - 6 : day - 1) + (weekday == null ? 0 : 7 - weekday.getValue());
        LocalDate sample = LocalDate.of(SAMPLE_YEAR, 1, 1).plusMonths(months).plusDays(days);
        String date = "date_trunc('year', %s) + interval '%d months %d days'".formatted(time, months, days);
        if (weekday != null) {
            sample = sample.with(DayOfWeek.MONDAY);
            date = "date_trunc('week', " + date + ")";
        }
        Duration distance = Duration.between(sample.atStartOfDay(), start.apply(rule.createTransition(SAMPLE_YEAR)));
        return "%s + interval '%d seconds'".formatted(date, distance.toSeconds());
    }

    /** When the transition happens, in UTC. */
    public static LocalDateTime inUtc(ZoneOffsetTransition transition) {
        return LocalDateTime.ofInstant(transition.getInstant(), ZoneOffset.UTC);
    }

    /** The first local time that is read with the transition's new offset. */
    public static LocalDateTime laterLocalTime(ZoneOffsetTransition transition) {
        return transition.isGap() ? transition.getDateTimeAfter() : transition.getDateTimeBefore();
    }

    private static String interval(ZoneOffset offset) {
        return "interval '" + offset.getTotalSeconds() + " seconds'";
    }

    private static String join(List<ZoneOffsetTransition> transitions, Function<ZoneOffsetTransition, ?> element) {
        return transitions.stream().map(element).map(String::valueOf).collect(Collectors.joining(","));
    }
}
