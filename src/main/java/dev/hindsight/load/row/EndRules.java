package dev.hindsight.load.row;

import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.time.When;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How a row's end stands to a start, its own or the next row's. */
public final class EndRules {

    private static final int FIRST_OPEN_YEAR = 2079;
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final TimeScale scale;
    private final Set<LocalDate> openDays = new HashSet<>();

    public EndRules(Definition definition, LoadSettings settings) {
        scale = definition.timeScale();
        Optional.ofNullable(definition.presentation().endOfTime()).ifPresent(openDays::add);
        settings.ends().openEnd().ifPresent(openDays::add);
    }

    /** Such days are written in UTC as often as in the dimension's zone, so either counts. */
    boolean isOpen(When end) {
        return end instanceof When.Moment moment
                ? isOpen(scale.dayOf(moment.instant())) || isOpen(LocalDate.ofInstant(moment.instant(), ZoneOffset.UTC))
                : isOpen(((When.Day) end).date());
    }

    /** Whether a row that starts then follows the end without a gap. */
    public boolean meets(StagedRow.End end, Instant start) {
        return end.kind() == StagedRow.End.Kind.INCLUSIVE
                ? meetsAsInclusive(end.at(), start)
                : scale.cut(end.at()).equals(scale.cut(start));
    }

    /** Systems write the moment before the next row as 23:59:59, 23:59:59.997 or the day before. */
    public boolean meetsAsInclusive(Instant end, Instant start) {
        Instant unitLater =
                hasDayUnit(end) ? end.atZone(scale.zone()).plusDays(1).toInstant() : end.plus(SECOND);
        return start.isAfter(end) && !start.isAfter(unitLater);
    }

    /** Whether a row that starts then lies within the row that has this end. */
    public boolean reachesInto(StagedRow.End end, Instant start) {
        return !meets(end, start) && !end.at().isBefore(start);
    }

    /** Whether the row ends where it starts, at the dimension's grain. */
    public boolean isEmpty(StagedRow.Timing row) {
        StagedRow.End end = row.end();
        return end != null
                && (meets(end, row.start()) || !scale.cut(row.start()).isBefore(scale.cut(end.time())));
    }

    /** The first moment after an inclusive end: when the largest unit that it is a whole number of is over. */
    Instant afterUnit(Instant end) {
        if (hasDayUnit(end)) {
            return scale.startOf(scale.dayOf(end).plusDays(1));
        }
        ChronoUnit unit = Stream.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS)
                .filter(whole -> end.truncatedTo(whole).equals(end))
                .findFirst()
                .orElse(ChronoUnit.MICROS);
        return end.plus(1, unit);
    }

    private boolean hasDayUnit(Instant end) {
        return scale.grain() == Grain.DAY || scale.startOf(scale.dayOf(end)).equals(end);
    }

    private boolean isOpen(LocalDate day) {
        return day.getYear() >= FIRST_OPEN_YEAR || openDays.contains(day);
    }
}
