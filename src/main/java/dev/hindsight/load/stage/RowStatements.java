package dev.hindsight.load.stage;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one input row into what it says of its member. */
final class RowStatements {

    private static final String HASH_KEY_ADVICE =
            "A surrogate key must be a whole number of 64 bits. If these are hashes, as dbt's are, import without surrogateKeyColumn and"
                    + " list the field in ignoredColumns. Then give the facts their new keys with a lookup, by business key and time.";

    private final Column[] columns;
    private final LoadSettings settings;
    private final LoadFields fields;
    private final int[] positions;
    private final TimeScale scale;
    private final RowTimes times;
    private final StatementCodec codec;
    private final @Nullable LackedColumns lackedByEvents;
    private final ByteWriter buffer = new ByteWriter();

    RowStatements(Definition definition, LoadSettings settings, LoadFields fields, RowSource source, Instant turn) {
        this.settings = settings;
        this.fields = fields;
        columns = definition.columns().toArray(Column[]::new);
        positions = definition.positionsOf(definition.attributesOf(settings.feed()));
        scale = definition.timeScale();
        times = new RowTimes(definition, settings, fields, turn);
        codec = new StatementCodec(definition);
        lackedByEvents = source.ordered() ? new LackedColumns(definition, settings, fields) : null;
    }

    /** Adds the row's faults. The result is of use only if there are none. */
    Optional<StagedRow> read(InputRow row, List<RowFault> faults) {
        for (RowError error : row.errors()) {
            faults.add(new RowFault(
                    ErrorCode.INVALID_VALUE,
                    fields.isAboutSurrogateKey(error)
                            ? row.error(error.column(), error.value(), HASH_KEY_ADVICE)
                            : error));
        }
        if (!faults.isEmpty()) {
            return Optional.empty();
        }
        StagedRow staged = settings.mode() == LoadMode.FULL ? listed(row, faults) : timed(row, faults);
        return faults.isEmpty() ? Optional.of(staged) : Optional.empty();
    }

    /** Stands for a bad row among its member's others, so that its absence deletes nothing. */
    StagedRow rejected(InputRow row) {
        return new StagedRow(
                row.number(),
                row.line(),
                StatementCodec.rejected(),
                settings.mode() == LoadMode.FULL ? null : times.ownStart(row));
    }

    private StagedRow listed(InputRow row, List<RowFault> faults) {
        if (row.value(fields.end(row)) != null && settings.unknown() == RowSpec.UnknownFields.REFUSE) {
            RowError error = row.error(
                    "_valid_to", null, "A full load has one time, and no ends. Send a history table with mode=import.");
            throw new Problem(ErrorCode.UNKNOWN_COLUMN, error.describe(), List.of(error));
        }
        return new StagedRow(
                row.number(),
                row.line(),
                codec.encode(new Statement.Listed(times.hint(row, faults), change(row)), buffer),
                null);
    }

    private StagedRow timed(InputRow row, List<RowFault> faults) {
        Instant time = times.time(row, faults);
        Instant start = times.start(row);
        Sequence sequence = RowSequences.of(row, fields, faults);
        StateChange change = change(row);
        Statement.TimeSource source = times.hasOwnTime(row) ? Statement.TimeSource.ROW : Statement.TimeSource.LOAD;
        Statement statement;
        if (settings.mode() == LoadMode.CORRECTION) {
            statement = new Statement.Correction(time, times.endOfCorrection(row, time, faults), change);
        } else if (fields.isInferred(row)) {
            statement = new Statement.Inferred(scale.cut(time));
        } else {
            statement = new Statement.Row(time, source, sequence, change);
        }
        StagedRow.End end = statement instanceof Statement.Timed ? times.end(row, faults) : null;
        var timing =
                new StagedRow.Timing(time, start, sequence, end, fields.surrogateKey(row), !(change instanceof Patch));
        return new StagedRow(row.number(), row.line(), codec.encode(statement, buffer), timing);
    }

    private StateChange change(InputRow row) {
        if (fields.isDelete(row)) {
            return StateChange.DELETE;
        }
        boolean omittedIsNull = settings.mode() == LoadMode.FULL && settings.missing() != LoadOptions.Missing.KEEP;
        boolean nullIsSaid = settings.nulls() == LoadOptions.Nulls.OVERWRITE;
        var values = new Patch(columns.length);
        for (int position : positions) {
            int field = fields.ofColumn(position);
            Object value = row.value(field);
            if (value != null) {
                values.say(position, columns[position].inLetterCase(value));
            } else if ((lackedByEvents != null && lackedByEvents.isNull(row, position))
                    || omittedIsNull
                    || (nullIsSaid && row.has(field))) {
                values.say(position, null);
            }
        }
        return values;
    }
}
