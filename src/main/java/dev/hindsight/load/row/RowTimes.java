package dev.hindsight.load.row;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.options.LoadTime;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.time.When;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The rules for the times in one load: what they mean, and which are faults. */
public final class RowTimes {

    private static final Duration FUTURE = Duration.ofHours(24);
    private static final int END_OF_TIME_YEAR = 9999;

    private final LoadSettings settings;
    private final LoadFields fields;
    private final TimeScale scale;
    private final EndRules ends;
    private final Instant turn;
    private final Instant horizon;
    private final BooleanSupplier hasCurrentRows;
    private final Instant latest;
    private final String futureAdvice;
    private final When loadTime;
    private final boolean needsOwnTime;

    RowTimes(LoadInTurn load, LoadFields fields) {
        Definition definition = load.definition();
        this.fields = fields;
        settings = load.settings();
        turn = load.turn().time();
        horizon = load.horizon();
        hasCurrentRows = load::hasCurrentRows;
        scale = definition.timeScale();
        ends = new EndRules(definition, settings);
        List<Column> overwritten = definition.attributesWhere(ScdType::showsLatest);
        latest = settings.waives(LoadSettings.Waiver.FUTURE) && overwritten.isEmpty() ? Instant.MAX : turn.plus(FUTURE);
        futureAdvice = " is more than 24 hours ahead. "
                + (overwritten.isEmpty()
                        ? "If that is meant, send allowFuture=true."
                        : "Load it when its time has come: allowFuture cannot help, since column "
                                + overwritten.get(0).name() + " would show the future value at once.");
        loadTime = settings.time() instanceof LoadTime.Given given ? given.when() : new When.Moment(turn);
        needsOwnTime = settings.time() instanceof LoadTime.Unstated
                && definition.inputOf(settings.feed()).effectiveColumn() != null;
        if (timeOf(loadTime).isAfter(latest)) {
            throw ErrorCode.FUTURE_TIME.problem("effectiveAt " + loadTime + futureAdvice);
        }
        if (ofTheLoad().isBefore(horizon)) {
            throw ErrorCode.BEFORE_HORIZON.problem(
                    "effectiveAt " + loadTime + " is before " + theHorizon()
                            + " Do not give the load a later time, since its rows would then count for that time. If each row has its own time, leave effectiveAt out.");
        }
    }

    /** The own time of a full load's row. At day grain a bare date is its day's end, so that a row reads alike every night. */
    @Nullable
    public Instant hint(InputRow row, List<RowFault> faults) {
        int field = fields.start(row);
        if (!(row.value(field) instanceof When own)) {
            return null;
        }
        checked(row, field, own, faults);
        return scale.grain() == Grain.DAY ? scale.ofQuery(own) : scale.startOf(own);
    }

    public boolean hasOwnTime(InputRow row) {
        return row.value(fields.start(row)) != null;
    }

    /** When a row holds that is not a full load's. */
    Instant time(InputRow row, List<RowFault> faults) {
        int field = fields.start(row);
        if (row.value(field) instanceof When own) {
            Instant time = checked(row, field, own, faults);
            // A row that can have an end is one of a history, and so its time is never a mere hint.
            if (time.isBefore(horizon) && (!hasCurrentRows.getAsBoolean() || fields.hasEndField(row))) {
                faults.add(new RowFault(
                        ErrorCode.BEFORE_HORIZON,
                        row.error(fields.nameOf(field), own.toString(), beforeHorizon("The time is"))));
            }
            return time;
        }
        if (needsOwnTime) {
            String name = fields.nameOf(field);
            faults.add(new RowFault(
                    ErrorCode.MISSING_TIME,
                    row.error(name, null, "The row has no time. Fill " + name + ", or give the load an effectiveAt.")));
        }
        return ofTheLoad();
    }

    /** When the values of a row held, however bad it is otherwise, or null if that cannot be read. */
    @Nullable
    Instant heldAt(InputRow row) {
        if (row.value(fields.start(row)) instanceof When own) {
            return timeOf(own);
        }
        return needsOwnTime || fields.mayHideItsStart(row) ? null : ofTheLoad();
    }

    /** The reason for refusing a row, with advice that keeps history true in every mode. */
    public String beforeHorizon(String subject) {
        return subject + " before " + theHorizon()
                + " Leave the row out if it had ended or been replaced by then. Only if it still held, start it on that day.";
    }

    private String theHorizon() {
        return "the horizon, " + scale.dayOf(horizon) + ", up to which history is forgotten.";
    }

    public Instant ofTheLoad() {
        return timeOf(loadTime);
    }

    /** The start of a rejected row, or null if it has none that can be read. */
    StagedRow.@Nullable Timing ownStart(InputRow row) {
        return hasOwnTime(row)
                ? new StagedRow.Timing(start(row), start(row), null, null, null, /* delete= */ false)
                : null;
    }

    public Instant start(InputRow row) {
        return scale.startOf(row.value(fields.start(row)) instanceof When own ? own : loadTime);
    }

    /** Null if the row has no end, or an open one. */
    public StagedRow.@Nullable End end(InputRow row, Instant start, List<RowFault> faults) {
        int field = fields.end(row);
        if (!(row.value(field) instanceof When given) || ends.isOpen(given)) {
            return null;
        }
        Instant at = scale.startOf(given);
        StagedRow.End end = settings.ends().reading() == LoadSettings.Ends.Reading.INCLUSIVE
                ? new StagedRow.End(at, ends.afterUnit(at), StagedRow.End.Kind.INCLUSIVE)
                : new StagedRow.End(at, timeOf(given), StagedRow.End.Kind.EXCLUSIVE);
        refuseFutureEnd(row, field, given, faults);
        if (at.isBefore(start) && !ends.meets(end, start)) {
            String advice = ends.meetsAsInclusive(at, start)
                    ? "If ends are last valid moments, send toInclusive=true."
                    : "Check that start and end are not swapped.";
            faults.add(new RowFault(
                    ErrorCode.INVALID_VALUE,
                    row.error(fields.nameOf(field), given.toString(), "Is before the row's time. " + advice)));
        }
        return end;
    }

    /** The end that this field gives by saying when the member was deleted, or null if it gives none. */
    public StagedRow.@Nullable End deletion(InputRow row, int field, Instant start, List<RowFault> faults) {
        if (!(row.value(field) instanceof When given) || ends.isOpen(given)) {
            return null;
        }
        Instant at = scale.startOf(given);
        if (at.isBefore(start)) {
            // A snapshot sees a soft delete some time after it was made.
            return new StagedRow.End(start, start, StagedRow.End.Kind.DELETED_AT);
        }
        refuseFutureEnd(row, field, given, faults);
        return new StagedRow.End(at, timeOf(given), StagedRow.End.Kind.DELETED_AT);
    }

    private void refuseFutureEnd(InputRow row, int field, When end, List<RowFault> faults) {
        if (timeOf(end).isAfter(latest)) {
            faults.add(new RowFault(
                    ErrorCode.FUTURE_TIME,
                    row.error(
                            fields.nameOf(field),
                            end.toString(),
                            "The end" + futureAdvice + " If it stands for no end, send openEnd="
                                    + scale.dayOf(scale.startOf(end)) + " instead.")));
        }
    }

    public Tick endOfCorrection(InputRow row, Instant time, List<RowFault> faults) {
        int field = fields.end(row);
        if (!(row.value(field) instanceof When given)) {
            faults.add(new RowFault(
                    ErrorCode.MISSING_TIME,
                    row.error(
                            fields.nameOf(field),
                            null,
                            "A correction needs an end. Fill _valid_to; 9999-12-31 means for good.")));
            return Tick.OPEN;
        }
        if (isEndOfTime(given)) {
            return Tick.OPEN;
        }
        Tick end = scale.cut(checked(row, field, given, faults));
        if (!scale.cut(time).isBefore(end)) {
            faults.add(
                    new RowFault(
                            ErrorCode.INVALID_VALUE,
                            row.error(
                                    fields.nameOf(field),
                                    given.toString(),
                                    "Is not after the row's time at the dimension's grain, a "
                                            + Spelling.of(scale.grain())
                                            + ", so the correction would cover nothing. Give the first moment at which it no longer holds.")));
        }
        return end;
    }

    private boolean isEndOfTime(When time) {
        Instant instant = scale.startOf(time);
        return Math.max(
                        scale.dayOf(instant).getYear(),
                        instant.atOffset(ZoneOffset.UTC).getYear())
                >= END_OF_TIME_YEAR;
    }

    private Instant checked(InputRow row, int field, When when, List<RowFault> faults) {
        Instant time = timeOf(when);
        if (time.isAfter(latest)) {
            faults.add(new RowFault(
                    ErrorCode.FUTURE_TIME,
                    row.error(fields.nameOf(field), when.toString(), "The time" + futureAdvice)));
        }
        return time;
    }

    private Instant timeOf(When when) {
        return settings.timeOf(when, turn, scale);
    }
}
