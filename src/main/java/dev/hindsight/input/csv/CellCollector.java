package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.QuotedCell;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.Authorship;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes each cell's string once, straight from the parser's buffer. */
final class CellCollector extends CsvCallbackHandler<Object[]> {

    private final Spaces spaces;
    private final Limits limits;
    private final List<@Nullable Object> cells = new ArrayList<>();
    private long line;
    private long lastLine;
    private final BitSet quotedCells = new BitSet();
    private Authorship authorship = Authorship.SOURCE;

    /** The cell whose quotes tell that its row is not escaped, or negative if there is none. */
    private int markCell = -1;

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

    /** The header has just been read. If the surrogate key's name is in quotes, another program has added such quotes. */
    void expectRowsBy(Authorship author) {
        int key = author.surrogateKeyCell();
        boolean requoted = key >= 0 && quotedCells.get(key);
        authorship = requoted && author.kind() == Authorship.Kind.LOOKUP ? Authorship.SOURCE : author;
        markCell = requoted ? -1 : key;
    }

    /** Tells apart the ways in which cells may be unescaped. */
    String escapes() {
        return authorship + " " + markCell;
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = startingLine;
        lastLine = startingLine;
        cells.clear();
        quotedCells.clear();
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
        if (quoted) {
            quotedCells.set(cells.size());
        }
        if (quoted && spaces == Spaces.KEEP) {
            cells.add(new QuotedCell(new String(buffer, from, to - from)));
        } else if (from == to) {
            cells.add(quoted && cells.size() >= authorship.firstOwnCell() ? "" : null);
        } else {
            cells.add(new String(buffer, from, to - from));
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
        if (spaces == Spaces.DROP && !isMarkedAsNotEscaped()) {
            for (int i = authorship.firstOwnCell(); i < cells.size(); i++) {
                if (cells.get(i) instanceof String text) {
                    cells.set(i, FormulaEscapes.remove(text));
                }
            }
        }
        return cells.toArray();
    }

    private boolean isMarkedAsNotEscaped() {
        return authorship.kind() == Authorship.Kind.REJECTS
                ? cells.stream()
                        .anyMatch(cell -> cell instanceof String text && text.endsWith(FormulaEscapes.NOT_ESCAPED))
                : markCell >= 0 && quotedCells.get(markCell);
    }
}
