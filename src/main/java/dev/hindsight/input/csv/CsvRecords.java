package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Records.Notation;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.TableRows;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file. */
public final class CsvRecords implements Records {

    private static final String BARE_QUOTES =
            " If no cell of this file is in quotes, so that a quote is an ordinary character, send quote=none.";

    private final FileContent content;
    private final CsvLayout layout;
    private final CsvLines lines;
    private final TableRows rows;

    public CsvRecords(FileContent content, ReadOptions options, RowSpec spec, Spaces spaces) {
        this(content, content.bytes(), options, spec, spaces);
    }

    /** Takes its header and its rows from these bytes, and closes them. */
    CsvRecords(FileContent content, InputStream bytes, ReadOptions options, RowSpec spec, Spaces spaces) {
        this.content = content;
        this.layout = CsvLayout.of(content, options, new FieldMatcher(spec));
        long aboveFooter;
        try {
            aboveFooter = CsvFooter.rowsAbove(content, layout, options);
            this.lines = new CsvLines(content, bytes, layout, spaces);
        } catch (CsvParseException | UncheckedIOException e) {
            throw explained(e, 0);
        }
        try {
            this.rows = options.fieldNames().isEmpty()
                    ? new TableRows(header(lines), spec.blankRows(), aboveFooter)
                    : TableRows.named(options.fieldNames(), spec.blankRows(), spaces, aboveFooter);
        } catch (RuntimeException e) {
            lines.close();
            throw explained(e, 0);
        }
        lines.expectRowsBy(content.authorship());
    }

    private static List<String> header(CsvLines lines) {
        for (@Nullable Object[] cells = lines.next(); cells != null; cells = lines.next()) {
            if (!TableRows.isBlank(cells)) {
                return Arrays.stream(cells)
                        .map(cell -> Objects.toString(cell, ""))
                        .toList();
            }
        }
        throw ErrorCode.MALFORMED_BODY.problem("The file is empty. Even with no rows, it needs its header.");
    }

    @Override
    public List<String> header() {
        return rows.header();
    }

    @Override
    public Notation notation() {
        return layout.separator() == ';' ? Notation.SEMICOLONS : Notation.PLAIN;
    }

    @Override
    public @Nullable Row next() {

        try {
            Row row = null;
            @Nullable Object[] cells;
            while (row == null && !rows.reachedFooter() && (cells = lines.next()) != null) {
                row = rows.accept(lines.line(), cells);
            }
            return row;
        } catch (CsvParseException | UncheckedIOException e) {
            throw explained(e, rows.count() + 1);
        }
    }

    CsvLayout layout() {
        return layout;
    }

    String escapes() {
        return lines.escapes();
    }

    boolean hasReachedFooter() {
        return rows.reachedFooter();
    }

    /** Counts a row of one line that was taken out of the bytes, and gives its number. */
    long countSkippedRow() {
        lines.countSkippedLine();
        return rows.countRow();
    }

    /** The line on which the last row ends. */
    long lastLine() {
        return lines.lastLine();
    }

    @Override
    public void close() {
        lines.close();
    }

    /** The library tells its failures apart by their messages only. */
    private RuntimeException explained(RuntimeException failure, long row) {
        Throwable cause =
                failure instanceof Problem ? failure : Objects.requireNonNullElse(failure.getCause(), failure);
        if (cause instanceof IOException unreadable) {
            return content.unreadable(unreadable, Math.max(row - 1, 0));
        } else if (!(cause instanceof CsvParseException)) {
            return cause instanceof RuntimeException own ? own : new IllegalStateException(cause);
        }
        String message = String.valueOf(cause.getMessage());
        if (message.startsWith("The maximum buffer size")) {
            Problem tooLarge = Refusals.cellTooLarge(content.limits(), row);
            return layout.quote() == ReadOptions.Quote.NONE
                    ? tooLarge
                    : Refusals.withAdvice(tooLarge, " Or a quote is opened and never closed." + BARE_QUOTES);
        }
        String fault = message.startsWith("Unclosed")
                ? "A quote is opened and never closed. The file may be cut off."
                : "Text follows a closing quote. Inside quotes, write a quote twice.";
        return Refusals.malformed(row, row == 0 ? 0 : lines.line(), fault + BARE_QUOTES);
    }
}
