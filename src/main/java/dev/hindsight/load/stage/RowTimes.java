package dev.hindsight.load.stage;

import dev.hindsight.load.LoadOptions;
import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.RowError;
import dev.hindsight.model.RowFaults;
import dev.hindsight.model.ScdType;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.model.When;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules for the times in one load: what they mean, and which are refused. */
final class RowTimes {

    private static final Duration FUTURE = Duration.ofHours(24);
    private static final int END_OF_TIME_YEAR = 9999;

    private final TimeScale scale;
    private final Instant turn;
    private final Instant horizon;
    private final String futureAdvice;
    private final RowFaults faults;
    private final Instant loadTime;
    private final boolean needsOwnTime;

    RowTimes(Definition definition, LoadOptions options, @Nullable When effectiveAt, Instant turn, RowFaults faults) {
        this.scale = definition.timeScale();
        this.turn = turn;
        this.faults = faults;
        List<Column> overwritten = definition.attributesWhere(ScdType::showsLatest);
        horizon = options.allowsFuture() && overwritten.isEmpty() ? Instant.MAX : turn.plus(FUTURE);
        futureAdvice = " is more than 24 hours ahead. "
                + (overwritten.isEmpty()
                        ? "If that is meant, send allowFuture=true."
                        : "Load it when its time has come: allowFuture cannot help, since column "
                                + overwritten.get(0).name() + " would show the future value at once.");
        loadTime = effectiveAt == null ? turn : scale.ofObservation(effectiveAt, turn);
        needsOwnTime = effectiveAt == null && definition.effectiveColumn() != null;
        if (loadTime.isAfter(horizon)) {
            throw ErrorCode.FUTURE_TIME.problem("effectiveAt " + effectiveAt + futureAdvice);
        }
    }

    Instant loadTime() {
        return loadTime;
    }

    /** The hint of a full row. */
    @Nullable
    Tick hint(long row, String field, @Nullable When ownTime) {
        return ownTime == null ? null : scale.cut(resolve(row, field, ownTime));
    }

    /** The time of a row that is not a full one. */
    Instant time(long row, String field, @Nullable When ownTime) {
        if (ownTime == null && needsOwnTime) {
            faults.add(
                    ErrorCode.MISSING_TIME,
                    new RowError(
                            row,
                            field,
                            null,
                            "The row has no time. Fill " + field + ", or give the load an effectiveAt."));
        }
        return ownTime == null ? loadTime : resolve(row, field, ownTime);
    }

    /** When an imported version ends, or null if it does not. */
    @Nullable
    Instant end(long row, Instant start, @Nullable When validTo) {
        if (validTo == null || isEndOfTime(validTo)) {
            return null;
        }
        Instant end = resolve(row, "_valid_to", validTo);
        if (end.isBefore(start)) {
            emptyRange(row, validTo);
        }
        return end;
    }

    Tick endOfCorrection(long row, Instant start, @Nullable When validTo) {
        if (validTo == null) {
            faults.add(
                    ErrorCode.MISSING_TIME,
                    new RowError(
                            row,
                            "_valid_to",
                            null,
                            "A correction needs an end. Fill _valid_to; 9999-12-31 means for good."));
        }
        Instant end = end(row, start, validTo);
        if (validTo != null && start.equals(end)) {
            emptyRange(row, validTo);
        }
        return end == null ? Tick.OPEN : scale.cut(end);
    }

    private void emptyRange(long row, When validTo) {
        faults.add(
                ErrorCode.INVALID_VALUE,
                new RowError(
                        row,
                        "_valid_to",
                        validTo.toString(),
                        "Is not after the row's time. Give the first moment at which the row no longer holds."));
    }

    private boolean isEndOfTime(When time) {
        return time instanceof When.Moment moment
                ? Math.max(
                                scale.dayOf(moment.instant()).getYear(),
                                moment.instant().atOffset(ZoneOffset.UTC).getYear())
                        >= END_OF_TIME_YEAR
                : ((When.Day) time).date().getYear() >= END_OF_TIME_YEAR;
    }

    private Instant resolve(long row, String field, When when) {
        Instant time = scale.ofObservation(when, turn);
        if (time.isAfter(horizon)) {
            faults.add(ErrorCode.FUTURE_TIME, new RowError(row, field, when.toString(), "The time" + futureAdvice));
        }
        return time;
    }
}
