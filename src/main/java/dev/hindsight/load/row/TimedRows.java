package dev.hindsight.load.row;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that each hold from a time of their own, or else from their load's, and that may have an end. */
public class TimedRows extends RowStatements {

    public TimedRows(LoadInTurn load) {
        this(load, new LoadFields(load));
    }

    protected TimedRows(LoadInTurn load, LoadFields fields) {
        super(load, fields);
    }

    @Override
    public final StagedRow rejected(InputRow row) {
        return new StagedRow(row.number(), row.line(), StatementCodec.rejected(), times.ownStart(row));
    }

    @Override
    protected final StagedRow stage(InputRow row, List<RowFault> faults) {
        Instant time = time(row, faults);
        Sequence sequence = RowSequences.of(row, fields, faults);
        StateChange change = change(row);
        Statement.TimeSource source = times.hasOwnTime(row) ? Statement.TimeSource.ROW : Statement.TimeSource.LOAD;
        Statement statement = statement(row, new Statement.Row(time, source, sequence, change), faults);
        StagedRow.End end = statement instanceof Statement.Timed ? end(row, faults) : null;
        return staged(
                row,
                statement,
                new StagedRow.Timing(
                        time, times.start(row), sequence, end, importedKey(row), !(change instanceof Patch)));
    }

    protected Instant time(InputRow row, List<RowFault> faults) {
        return times.time(row, faults);
    }

    /** What the row says, given what it would say in an incremental load. */
    protected Statement statement(InputRow row, Statement.Timed usual, List<RowFault> faults) {
        return usual;
    }

    protected StagedRow.@Nullable End end(InputRow row, List<RowFault> faults) {
        return times.end(row, times.start(row), faults);
    }

    protected @Nullable SurrogateKey importedKey(InputRow row) {
        return null;
    }
}
