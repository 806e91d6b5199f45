package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Row;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for the ends in one batch. */
record Ends(Batch batch, Definition definition) {

    /** Null if the row has none, or an open one. */
    Span.@Nullable End of(Row row) {
        if (row.validTo() == null || batch.mode() == Mode.CORRECTION) {
            return null;
        }
        Instant at = calendar().startOf(row.validTo());
        boolean open = Stream.of(calendar().dayOf(at), LocalDate.ofInstant(at, ZoneOffset.UTC))
                .anyMatch(day -> day.getYear() >= 2079 || batch.has("openEnd", day.toString()));
        if (open) {
            return null;
        }
        return new Span.End(at, areInclusive() ? whenUnitIsOver(at) : calendar().ofLoad(row.validTo(), batch.mode()));
    }

    boolean meets(Span.End end, Instant start) {
        return areInclusive()
                ? meetsAsInclusive(end, start)
                : calendar().cut(end.at()).equals(calendar().cut(start));
    }

    /** An exclusive end that is a bare date deletes at the start of its day, unless its row is later than that. */
    Instant timeOfDelete(Span.End end, Instant timeOfRow) {
        return !areInclusive() && end.at().isAfter(timeOfRow) ? end.at() : end.deletesAt();
    }

    boolean isEmpty(Span row) {
        Span.End end = row.end();
        return end != null
                && (meets(end, row.start()) || !calendar().cut(end.deletesAt()).isAfter(row.start()));
    }

    boolean isBeforeItsStart(Span row) {
        Span.End end = row.end();
        return end != null && end.at().isBefore(row.start()) && !meets(end, row.start());
    }

    boolean reachesInto(Span row, Span next) {
        Span.End end = row.end();
        if (end == null) {
            return batch.mode() == Mode.IMPORT
                    && row.said().values() != null
                    && batch.rows().stream().anyMatch(any -> any.validTo() != null);
        }
        return !meets(end, next.start()) && !end.at().isBefore(next.start());
    }

    /** What one row and the next add to the case for refusing the batch as {@code ambiguous-end}. */
    int evidenceOfInclusive(Span row, Span next) {
        Span.End end = row.end();
        if (end == null || areInclusive() || batch.has("toInclusive")) {
            return 0;
        }
        return meets(end, next.start()) ? -1 : meetsAsInclusive(end, next.start()) ? 1 : 0;
    }

    private boolean areInclusive() {
        return batch.has("toInclusive")
                ? batch.has("toInclusive", "true")
                : batch.mode() == Mode.IMPORT && definition.settings().validTo().equals("inclusive");
    }

    private boolean meetsAsInclusive(Span.End end, Instant start) {
        Instant latest = hasDayUnit(end.at())
                ? end.at().atZone(calendar().zone()).plusDays(1).toInstant()
                : end.at().plusSeconds(1);
        return start.isAfter(end.at()) && !start.isAfter(latest);
    }

    private Instant whenUnitIsOver(Instant end) {
        if (hasDayUnit(end)) {
            return calendar().startOf(calendar().dayOf(end).plusDays(1));
        }
        int micros = end.get(ChronoField.MICRO_OF_SECOND);
        return end.plus(
                1, micros == 0 ? ChronoUnit.SECONDS : micros % 1000 == 0 ? ChronoUnit.MILLIS : ChronoUnit.MICROS);
    }

    private boolean hasDayUnit(Instant end) {
        return calendar().grain() == Calendar.Grain.DAY
                || end.equals(calendar().startOf(calendar().dayOf(end)));
    }

    private Calendar calendar() {
        return definition.calendar();
    }
}
