package dev.hindsight.load.stage;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.problem.RowError;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * In CSV, a stray quote takes the lines after it into one cell, so they are in no row of their own.
 *
 * @param separators those that the batch may have, or none if quotes mean nothing in it
 */
record StrayQuotes(String separators) {

    static StrayQuotes in(RowSource source) {
        if (source instanceof Upload file && file.isCsv() && file.options().quote() != ReadOptions.Quote.NONE) {
            return new StrayQuotes(Objects.toString(file.options().separator(), ",;\t|\1"));
        }
        return new StrayQuotes("");
    }

    /**
     * Whether a bad row may hold other rows. It may if it has several lines where it is at fault. A cell that is not at
     * fault must also have a row's separators, which tells it from an address or a note.
     */
    boolean mayHaveJoined(InputRow.AsGiven row, List<RowError> errors) {
        if (separators.isEmpty()) {
            return false;
        }
        Stream<@Nullable String> atFault =
                row.cells().size() == row.names().size() ? errors.stream().map(RowError::value) : row.cells().stream();
        return atFault.anyMatch(text -> text != null && text.strip().lines().count() > 1)
                || row.cells().stream()
                        .anyMatch(cell ->
                                cell != null && spansRows(cell, row.names().size()));
    }

    /** From a cell of one line to the same cell of the next, there are as many separators as in a whole line. */
    private boolean spansRows(String cell, int width) {
        return (cell.contains("\n") || cell.contains("\r"))
                && separators.chars().anyMatch(separator -> count(cell, separator) >= width - 1);
    }

    private static long count(String cell, int separator) {
        return cell.chars().filter(character -> character == separator).count();
    }
}
