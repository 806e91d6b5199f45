package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import dev.hindsight.input.file.QuotedCell;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.input.file.Spaces;
import dev.hindsight.input.value.Cells;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes each cell's string once, straight from the parser's buffer. */
final class CellCollector extends CsvCallbackHandler<Object[]> {

    private final Spaces spaces;
    private final Limits limits;
    private final List<@Nullable Object> cells = new ArrayList<>();
    private long line;
    private long lastLine;
    private boolean ownExport;

    CellCollector(Spaces spaces, Limits limits) {
        this.spaces = spaces;
        this.limits = limits;
    }

    /** The line on which the last record starts. */
    long line() {
        return line;
    }

    long lastLine() {
        return lastLine;
    }

    /** From here on, a quoted empty cell is the empty text, and a {@code '} before a formula is no part of its text. */
    void expectOwnExport() {
        ownExport = true;
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = startingLine;
        lastLine = startingLine;
        cells.clear();
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        if (cells.size() == limits.fields()) {
            throw Refusals.tooManyFields(limits, 0);
        }
        int from = offset;
        int to = offset + length;
        for (int at = from; quoted && at < to; at++) {
            lastLine += buffer[at] == '\r' || (buffer[at] == '\n' && (at == from || buffer[at - 1] != '\r')) ? 1 : 0;
        }
        if (!quoted && spaces == Spaces.DROP) {
            while (from < to && Cells.isSpace(buffer[from])) {
                from++;
            }
            while (from < to && Cells.isSpace(buffer[to - 1])) {
                to--;
            }
        }
        if (quoted && spaces == Spaces.KEEP) {
            cells.add(new QuotedCell(new String(buffer, from, to - from)));
        } else if (from == to) {
            cells.add(ownExport && quoted ? "" : null);
        } else {
            var cell = new String(buffer, from, to - from);
            cells.add(ownExport ? FormulaEscapes.remove(cell) : cell);
        }
    }

    @Override
    protected void setEmpty() {
        cells.add(null);
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
        throw new IllegalStateException("Comments are not enabled");
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cells.size();
    }

    @Override
    protected Object[] buildRecord() {
        return cells.toArray();
    }
}
