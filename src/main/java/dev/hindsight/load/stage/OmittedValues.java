package dev.hindsight.load.stage;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Patch;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Says null for what a full load's row omits under {@code missing=keep}, once all of the batch is known. */
public final class OmittedValues {
    private final ColumnCoverage coverage;
    private final boolean areKept;
    private final StatementCodec codec;
    private final int[] positions;
    private final ByteWriter buffer = new ByteWriter();

    public OmittedValues(StagedBatch batch, LoadSettings settings, Definition definition) {
        coverage = batch.coverage();
        areKept = settings.mode() == LoadMode.FULL && settings.missing() == LoadOptions.Missing.KEEP;
        codec = new StatementCodec(definition);
        positions = definition.positionsOf(definition.attributesOf(settings.feed()));
    }

    /** A field that one row omits is null if another row has it. */
    StagedRow complete(StagedRow row) {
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
