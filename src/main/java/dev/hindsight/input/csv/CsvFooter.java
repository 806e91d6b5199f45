package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.TableRows;
import dev.hindsight.input.spec.ReadOptions;
import org.jspecify.annotations.Nullable;

/** Finds where a CSV file's data ends, in a pass of its own: holding back the last rows would take memory for each. */
final class CsvFooter {

    private CsvFooter() {}

    /** How many rows that are not empty lie between the header and the footer. */
    static long rowsAbove(FileContent content, CsvLayout layout, ReadOptions options) {
        int footerRows = options.footerRows();
        if (footerRows == 0) {
            return TableRows.NO_FOOTER;
        }
        long belowHeader = count(content, layout) - (options.fieldNames().isEmpty() ? 1 : 0);
        if (belowHeader < footerRows) {
            throw Refusals.footerTooLong(footerRows);
        }
        return belowHeader - footerRows;
    }

    /**
     * A footer is free text, so from the first quotes that do not pair up, each line counts as a row. If such quotes
     * are in the data instead, reading the data refuses them.
     */
    private static long count(FileContent content, CsvLayout layout) {
        long rows = 0;
        long blankRun = 0;
        try (var lines = new CsvLines(content, content.bytes(), layout, Spaces.DROP)) {
            try {
                for (@Nullable Object[] cells = lines.next(); cells != null; cells = lines.next()) {
                    if (TableRows.isBlank(cells)) {
                        TableRows.checkBlankRun(++blankRun, Math.max(rows - 1, 0));
                    } else {
                        blankRun = 0;
                        rows++;
                    }
                }
                return rows;
            } catch (CsvParseException e) {
                boolean unpaired = e.getCause() == null || e.getCause() instanceof CsvParseException;
                if (!unpaired || layout.quote() == ReadOptions.Quote.NONE) {
                    throw e;
                }
                return rows
                        + count(content, new CsvLayout(layout.separator(), ReadOptions.Quote.NONE, lines.line() - 1));
            }
        }
    }
}
