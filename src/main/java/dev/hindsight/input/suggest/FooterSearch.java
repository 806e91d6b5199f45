package dev.hindsight.input.suggest;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.value.Numbers;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Counts the rows at the end of a table that are plainly no data. It errs towards none, since a {@code skipFooter}
 * that is too high would drop a member from every load.
 */
final class FooterSearch {

    private static final int MAX_ROWS = 20;
    private static final int WORDS_OF_A_NOTE = 5;
    private static final int LABEL_LENGTH = 200;
    private static final Pattern LABEL = Pattern.compile(
            "(?i)(?:(?:grand )?totals?|sum|end|eof|trailer|end of \\w+):?|(?:totals?|sources?|notes?|file creation time) ?:.*"
                    + "|(?:generated|written|exported|printed) (?:on|at|by)\\b.*|(?:©|copyright\\b).*|\\(?\\d+ (?:rows?|records?)\\b.*");

    private boolean anyData;
    private boolean onlyNumbers = true;
    private boolean anySpace;
    private int footerRows;

    private FooterSearch() {}

    static int rowsIn(Records records) {
        var search = new FooterSearch();
        for (Records.Row row = records.next(); row != null; row = records.next()) {
            search.witness(row);
        }
        return search.footerRows > MAX_ROWS ? 0 : search.footerRows;
    }

    private void witness(Records.Row row) {
        String first = "";
        int filled = 0;
        for (Object cell : row.cells()) {
            if (cell != null && filled++ == 0) {
                first = Objects.toString(Cells.shown(cell), "");
            }
        }
        boolean number = Numbers.plainWhole(first) != null;
        if (anyData && !number && isFooter(row, first, filled)) {
            footerRows++;
        } else {
            footerRows = 0;
            anyData = true;
            onlyNumbers &= number;
            anySpace |= first.contains(" ");
        }
    }

    /**
     * A footer row is labelled as one, or it is nearly empty and does not start as the rows above it do. Among keys of
     * text, a name such as "Total Energies" or "Total" may be a member's.
     */
    private boolean isFooter(Records.Row row, String first, int filled) {
        int width = row.fields().size();
        boolean unlikeData = onlyNumbers || (!anySpace && first.contains(" "));
        if (first.length() < LABEL_LENGTH && LABEL.matcher(first).matches()) {
            return unlikeData || row.fault() != null || (filled == 1 && width > 1);
        }
        boolean isNote = filled == 1
                && width > 1
                && row.cells()[0] != null
                && first.split(" ", -1).length >= (onlyNumbers ? 2 : WORDS_OF_A_NOTE);
        return unlikeData && (row.cells().length < width || isNote);
    }
}
