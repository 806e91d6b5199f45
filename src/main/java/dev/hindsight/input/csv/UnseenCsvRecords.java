package dev.hindsight.input.csv;

import dev.hindsight.input.SeenRows;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file that are not on lines that have been seen before, numbered as in the whole file, and with their own lines' hashes. */
public final class UnseenCsvRecords implements Records {
    private final LineFilter filter;
    private final CsvRecords records;

    public UnseenCsvRecords(FileContent content, ReadOptions options, RowSpec spec, SeenRows seen) {
        filter = new LineFilter(content.bytes(), seen);
        records = new CsvRecords(content, filter, options, spec, Spaces.DROP);
    }

    /** A footer is told by its place, so a line's bytes do not say whether it is a row. */
    public static boolean suits(FileContent content, ReadOptions options) {
        FileMedia.Kind kind = content.media().kind();
        return (kind == FileMedia.Kind.CSV || kind == FileMedia.Kind.TSV)
                && options.footerRows() == 0
                && LineFilter.suits(content.charset());
    }

    public char separator() {
        return records.separator();
    }

    @Override
    public List<String> header() {
        return records.header();
    }

    @Override
    public Notation notation() {
        return records.notation();
    }

    @Override
    public @Nullable Row next() {
        Row row;
        try {
            // A record that looks blank may have had a seen line within its quotes.
            row = records.next(filter::originOf);
        } catch (Problem refusal) {
            // It names the wrong row, and may be of a quote that a seen line closes.
            throw filter.hasLeftOutAny() ? new SeenRows.WholeBatchNeeded() : refusal;
        }
        if (row == null) {
            return null;
        }
        LineFilter.Origin origin = filter.originOf(row.line(), records.lastLine());
        long before = origin.linesLeftOut();
        return new Row(
                row.number() + before, row.line() + before, row.fields(), row.cells(), row.fault(), origin.hash());
    }

    @Override
    public void close() {
        records.close();
    }
}
