package dev.hindsight.input.file;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.QuotedCell;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.problem.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What CSV and workbooks share below their header: which rows are data, their numbers, and their faults. */
public final class TableRows {

    /** More rows than any file has. */
    public static final long NO_FOOTER = Long.MAX_VALUE;

    /** Twice what a spreadsheet holds. A longer run only keeps the server busy. */
    private static final int MAX_BLANK_RUN = 1 << 21;

    private final List<String> header;
    private final int[] droppedCells;
    private final RowSpec.BlankRows blankRows;
    private long aboveFooter;
    private long count;
    private int blankRun;

    /** Takes so many rows as data, not counting empty ones. */
    public TableRows(List<String> header, RowSpec.BlankRows blankRows, long aboveFooter) {
        this(header, new int[0], blankRows, aboveFooter);
    }

    private TableRows(List<String> header, int[] droppedCells, RowSpec.BlankRows blankRows, long aboveFooter) {
        this.aboveFooter = aboveFooter;
        this.header = header;
        this.droppedCells = droppedCells;
        this.blankRows = blankRows;
    }

    /** The rows of a file that has no header. A field with an empty name is dropped, unless the cells are to come back as they were. */
    public static TableRows named(List<String> names, RowSpec.BlankRows blankRows, Spaces spaces, long aboveFooter) {
        int[] dropped = IntStream.range(0, names.size())
                .filter(cell -> spaces == Spaces.DROP && names.get(cell).isEmpty())
                .toArray();
        return new TableRows(names, dropped, blankRows, aboveFooter);
    }

    public List<String> header() {
        return header;
    }

    public long count() {
        return count;
    }

    public boolean reachedFooter() {
        return aboveFooter == 0;
    }

    /** Gives the cells as a data row, or null if they are an empty row that does not count. */
    public Records.@Nullable Row accept(long line, @Nullable Object[] cells) {
        boolean fits = cells.length == header.size();
        boolean blank = isBlank(cells);
        if (blank && !(fits && blankRows == RowSpec.BlankRows.KEEP)) {
            checkBlankRun(++blankRun, count);
            return null;
        }
        aboveFooter += blank ? 1 : 0;
        String fault = null;
        if (!fits) {
            fault =
                    "The header has %d cells, but this row has %d. %s If the file ends in rows that are no data, send their number as skipFooter."
                            .formatted(
                                    header.size(),
                                    cells.length,
                                    cells.length > header.size()
                                            ? "Put quotes around a value that holds the separator, or name the extra column."
                                            : "The file may be cut off.");
        } else if (cells.length > 1 && header.get(0).equals(cells[0]) && header.equals(Arrays.asList(cells))) {
            fault = "The row repeats the header, as when files are joined. Remove it.";
        } else {
            for (int cell : droppedCells) {
                cells[cell] = null;
            }
        }
        return new Records.Row(countRow(), line, header, cells, fault);
    }

    /** Gives the row's number. */
    public long countRow() {
        blankRun = 0;
        aboveFooter--;
        return ++count;
    }

    public static void checkBlankRun(long blankRows, long afterRow) {
        if (blankRows > MAX_BLANK_RUN) {
            throw ErrorCode.LIMIT_EXCEEDED.problem(
                    "More than " + MAX_BLANK_RUN + " empty rows follow row " + afterRow + ". Remove them.");
        }
    }

    public static boolean isBlank(@Nullable Object[] cells) {
        for (Object cell : cells) {
            boolean isText = cell instanceof String || cell instanceof QuotedCell;
            if (cell != null && !(isText && Cells.strip(cell.toString()).isEmpty())) {
                return false;
            }
        }
        return true;
    }
}
