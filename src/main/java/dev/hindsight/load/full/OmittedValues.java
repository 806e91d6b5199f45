package dev.hindsight.load.full;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.stage.ColumnCoverage;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Patch;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Says null for what a full load's row omits under {@code missing=keep}, once all of the batch is known. */
public final class OmittedValues implements MemberRules {
    private final ColumnCoverage coverage;
    private final boolean areKept;
    private final StatementCodec codec;
    private final int[] positions;
    private final ByteWriter buffer = new ByteWriter();

    public OmittedValues(LoadInTurn load, StagedBatch batch) {
        Definition definition = load.definition();
        LoadSettings settings = load.settings();
        coverage = batch.coverage();
        areKept = settings.missing() == LoadOptions.Missing.KEEP;
        codec = new StatementCodec(definition);
        positions = definition.positionsOf(definition.attributesOf(settings.feed()));
    }

    /** A field that one row omits is null if another row has it. */
    @Override
    public StagedRow complete(StagedRow row) {
        return areKept && coverage.isUneven() && StatementCodec.listsValues(row.statement())
                ? new StagedRow(row.number(), row.line(), withNulls(row.statement(), coverage::hasField), null)
                : row;
    }

    /** What a member's rows say together. A delete among them forgets the values that would have been kept. */
    public byte[] ofLast(List<StagedRow> rows) {
        byte[] last = rows.get(rows.size() - 1).statement();
        return areKept && !rows.stream().map(StagedRow::statement).allMatch(StatementCodec::listsValues)
                ? withNulls(last, position -> true)
                : last;
    }

    private byte[] withNulls(byte[] statement, IntPredicate isNull) {
        var listed = (Statement.Listed) codec.decode(statement);
        if (listed.change() instanceof Patch values) {
            Arrays.stream(positions)
                    .filter(position -> !values.says(position) && isNull.test(position))
                    .forEach(position -> values.say(position, null));
        }
        return codec.encode(listed, buffer);
    }
}
