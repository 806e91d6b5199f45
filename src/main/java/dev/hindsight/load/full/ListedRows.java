package dev.hindsight.load.full;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.row.LoadFields;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.RowStatements;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** A full load's rows. All hold at the load's time, and a row's own time is only a hint of when it changed. */
public final class ListedRows extends RowStatements {

    public ListedRows(LoadInTurn load) {
        super(load, new LoadFields(load));
    }

    @Override
    public StagedRow rejected(InputRow row) {
        return new StagedRow(row.number(), row.line(), StatementCodec.rejected(), null);
    }

    @Override
    public Instant heldAt(InputRow row) {
        return times.ofTheLoad();
    }

    /** Refuses a batch in which no row has a field for some column, unless the load says what that means. */
    public void refuseMissingColumns(StagedBatch batch) {
        List<Column> missing = batch.coverage().missing();
        if (settings.missing() == LoadOptions.Missing.REFUSE && !missing.isEmpty()) {
            throw ErrorCode.MISSING_COLUMN.problem(
                    "No row of this full batch has "
                            + missing.stream().map(Column::name).collect(Collectors.joining(", "))
                            + ". Add what is missing, or send missing=null to make it null, or missing=keep to say nothing of it.");
        }
    }

    @Override
    protected StagedRow stage(InputRow row, List<RowFault> faults) {
        if (row.value(fields.end(row)) != null && settings.unknown() == RowSpec.UnknownFields.REFUSE) {
            RowError error = row.error(
                    "_valid_to", null, "A full load has one time, and no ends. Send a history table with mode=import.");
            throw new Problem(ErrorCode.UNKNOWN_COLUMN, error.describe(), List.of(error));
        }
        return staged(row, new Statement.Listed(times.hint(row, faults), change(row)), null);
    }

    @Override
    protected boolean saysNull(InputRow row, int position) {
        return super.saysNull(row, position) || settings.missing() != LoadOptions.Missing.KEEP;
    }
}
