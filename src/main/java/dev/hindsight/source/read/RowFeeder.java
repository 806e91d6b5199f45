package dev.hindsight.source.read;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.ResultField;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Takes the cells of a result's current row, and hands them to the load. */
public final class RowFeeder {

    private final List<ResultField> fields;
    private final List<String> names = new ArrayList<>();
    private final List<RemoteRows.Cell> readers = new ArrayList<>();
    private final List<ResultField> sequenceParts;
    private final boolean hasBinarySequence;
    private final int sequenceCell;
    private final LoadIntake intake;
    private final NativeRows.Batch typing;
    private long rowsFed;

    /** @param addedNames of cells that the caller may fill; they come after those of the fields */
    public RowFeeder(LoadIntake intake, RemoteRows rows, List<ResultField> fields, List<String> addedNames) {
        this.fields = fields;
        for (ResultField field : fields) {
            names.add(field.name());
            // No value of a field that the load does not use can refuse it, or be stored with a rejected row.
            readers.add(intake.isUsed(field) || field.name().isBlank() ? rows.cell(field) : () -> null);
        }
        names.addAll(addedNames);
        sequenceParts = intake.sequenceParts(fields);
        hasBinarySequence = sequenceParts.stream().anyMatch(ResultField::isBinary);
        sequenceCell =
                intake.find(FieldNames.SEQUENCE, fields).map(fields::indexOf).orElse(names.size());
        if (hasBinarySequence && sequenceCell == names.size()) {
            names.add(FieldNames.SEQUENCE);
        }
        this.intake = intake;
        typing = intake.start(names);
    }

    @Nullable
    public Object[] cells() throws SQLException {
        @Nullable Object[] cells = new Object[names.size()];
        for (int i = 0; i < readers.size(); i++) {
            cells[i] = readers.get(i).get();
        }
        Arrays.fill(cells, readers.size(), cells.length, Cells.OMITTED);
        if (hasBinarySequence) {
            cells[sequenceCell] = sequenceIn(cells);
        }
        return cells;
    }

    /** The row that the load would get next, with these cells. */
    public InputRow typed(@Nullable Object[] cells) {
        return typing.row(rowsFed + 1, cells);
    }

    /** Hands the current row over as it is. */
    public long feed() throws SQLException {
        return feed(typed(cells()));
    }

    /** Gives the row's number, by which the load's rejects know it. */
    public long feed(InputRow row) {
        intake.accept(row);
        return ++rowsFed;
    }

    /** Bytes arrive as bare hexadecimal digits, which a sequence would read as decimal ones: 0x0010 as ten. */
    private @Nullable String sequenceIn(@Nullable Object[] cells) {
        if (sequenceParts.stream().allMatch(part -> cells[fields.indexOf(part)] == null)) {
            return null;
        }
        var sequence = new StringJoiner(":");
        for (ResultField part : sequenceParts) {
            sequence.add(
                    (part.isBinary() ? "0x" : "") + Objects.toString(Cells.shown(cells[fields.indexOf(part)]), ""));
        }
        return sequence.toString();
    }
}
