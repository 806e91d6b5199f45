package dev.hindsight.load.row;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one input row into what it says of its member. Each mode of loading chooses the kind that reads its rows. */
public abstract class RowStatements {

    protected final LoadSettings settings;
    protected final LoadFields fields;
    protected final RowTimes times;
    private final Column[] columns;
    private final int[] positions;
    private final StatementCodec codec;
    private final @Nullable LackedColumns lackedByEvents;
    private final ByteWriter buffer = new ByteWriter();

    protected RowStatements(LoadInTurn load, LoadFields fields) {
        Definition definition = load.definition();
        this.fields = fields;
        settings = load.settings();
        times = new RowTimes(load, fields);
        columns = definition.columns().toArray(Column[]::new);
        positions = definition.positionsOf(definition.attributesOf(load.feed()));
        codec = new StatementCodec(definition);
        lackedByEvents = load.source().ordered() ? new LackedColumns(definition, settings, fields) : null;
    }

    public final LoadFields fields() {
        return fields;
    }

    /** Is shown every row, good or bad, before anything else is asked about it. */
    public void see(InputRow row) {}

    /** Whether the row is to be left out, as a change log's before-image is. */
    public boolean suppresses(MemberKey member, InputRow row) {
        return fields.isSkipped(row);
    }

    /** Adds the row's faults, and gives nothing if there are any. */
    public Optional<StagedRow> read(MemberKey member, InputRow row, List<RowFault> faults) {
        for (RowError error : row.errors()) {
            faults.add(new RowFault(ErrorCode.INVALID_VALUE, fields.explain(row, error)));
        }
        if (!faults.isEmpty()) {
            return Optional.empty();
        }
        StagedRow staged = stage(row, faults);
        return faults.isEmpty() ? Optional.of(staged) : Optional.empty();
    }

    /** When the values of a row held, good or bad, or null if that cannot be read. A horizon goes by this, should the row be set aside. */
    public @Nullable Instant heldAt(InputRow row) {
        return times.heldAt(row);
    }

    /** Stands for a bad row among its member's others, so that its absence deletes nothing. */
    public abstract StagedRow rejected(InputRow row);

    /** Takes a row whose values all fit their types, and adds any other faults of it. */
    protected abstract StagedRow stage(InputRow row, List<RowFault> faults);

    /** Whether a row that has no value for the column at this position makes it null, rather than saying nothing of it. */
    protected boolean saysNull(InputRow row, int position) {
        return (lackedByEvents != null && lackedByEvents.isNull(row, position))
                || (settings.nulls() == LoadOptions.Nulls.OVERWRITE && row.has(fields.ofColumn(position)));
    }

    protected final StateChange change(InputRow row) {
        if (fields.isDelete(row)) {
            return StateChange.DELETE;
        }
        var values = new Patch(columns.length);
        for (int position : positions) {
            Object value = row.value(fields.ofColumn(position));
            if (value != null) {
                values.say(position, columns[position].inLetterCase(value));
            } else if (saysNull(row, position)) {
                values.say(position, null);
            }
        }
        return values;
    }

    protected final StagedRow staged(InputRow row, Statement statement, StagedRow.@Nullable Timing timing) {
        return new StagedRow(row.number(), row.line(), codec.encode(statement, buffer), timing);
    }
}
