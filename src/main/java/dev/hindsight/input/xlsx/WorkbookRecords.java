package dev.hindsight.input.xlsx;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.HeaderSearch;
import dev.hindsight.input.file.TableRows;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.xlsx.SheetRows.Line;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of an Excel workbook. */
public final class WorkbookRecords implements Records {

    private static final int SEARCHED_CHARACTERS = 1 << 20;

    private final RowSpec spec;
    private final Spaces spaces;
    private final WorkbookParts workbook;
    private final SheetRows sheet;
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final TableRows rows;
    private int line;

    public WorkbookRecords(FileContent content, ReadOptions options, RowSpec spec, Spaces spaces) {
        this.spec = spec;
        this.spaces = content.authorship().isOwn() ? Spaces.KEEP : spaces;
        long linesAboveFooter = linesAboveFooter(content, options);
        this.workbook = attempt(() -> new WorkbookParts(content));
        try {
            this.sheet = attempt(() -> workbook.sheet(options.sheet()));
            List<Line> top = attempt(() -> top(sheet, linesAboveFooter));
            int width = top.stream().mapToInt(row -> row.cells().size()).max().orElseThrow();
            List<List<String>> names =
                    top.stream().map(row -> names(row, width, spaces)).toList();
            var matcher = new FieldMatcher(spec);
            if (options.fieldNames().isEmpty()) {
                int header = HeaderSearch.in(names, matcher).index();

                this.ahead.addAll(top.subList(header + 1, top.size()));
                this.line = top.get(header).line();
                this.rows = new TableRows(names.get(header), spec.blankRows(), linesAboveFooter - header - 1);
            } else {
                HeaderSearch.requireNone(names, options.fieldNames(), matcher);

                this.ahead.addAll(top);
                this.line = top.get(0).line() - 1;
                this.rows = TableRows.named(options.fieldNames(), spec.blankRows(), spaces, linesAboveFooter);
            }
        } catch (RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    @Override
    public List<String> header() {
        return rows.header();
    }

    @Override
    public @Nullable Row next() {
        Row row = null;
        while (row == null && !rows.reachedFooter() && (!ahead.isEmpty() || attempt(this::readAhead))) {
            // A sheet does not store its empty rows.
            line++;
            row = rows.accept(
                    line,
                    cells(
                            line < ahead.element().line()
                                    ? List.of()
                                    : ahead.remove().cells()));
        }
        return row;
    }

    @Override
    public void close() {
        workbook.close();
    }

    static Problem damaged() {
        return ErrorCode.MALFORMED_BODY.problem("The body is not a whole .xlsx workbook. It may be cut off, damaged,"
                + " protected by a password, or in the old .xls format. Save it again as .xlsx or CSV.");
    }

    private boolean readAhead() throws IOException, XMLStreamException {
        Line next = sheet.next();
        return next != null && ahead.add(next);
    }

    /** A value to the right of the header is in an unnamed column: a fault, unless unknown fields are ignored. */
    private @Nullable Object[] cells(List<@Nullable Object> stored) {
        int width = header().size();
        boolean ignoring = spec.unknown() == RowSpec.UnknownFields.IGNORE;
        @Nullable Object[] cells = new Object[ignoring ? width : Math.max(width, stored.size())];
        for (int i = 0; i < Math.min(cells.length, stored.size()); i++) {
            cells[i] =
                    spaces == Spaces.DROP && stored.get(i) instanceof String text ? Cells.strip(text) : stored.get(i);
        }
        return cells;
    }

    /** Counts in a pass of its own, since holding back the last rows would take memory for each. */
    private static long linesAboveFooter(FileContent content, ReadOptions options) {
        if (options.footerRows() == 0) {
            return TableRows.NO_FOOTER;
        }
        long lines = attempt(() -> {
            try (var workbook = new WorkbookParts(content)) {
                SheetRows sheet = workbook.sheet(options.sheet());
                long count = 0;
                while (sheet.next() != null) {
                    count++;
                }
                return count;
            }
        });
        if (lines <= options.footerRows()) {
            throw Refusals.footerTooLong(options.footerRows());
        }
        return lines - options.footerRows();
    }

    private static List<Line> top(SheetRows sheet, long linesAboveFooter) throws IOException, XMLStreamException {
        var top = new ArrayList<Line>();
        while (top.size() < Math.min(HeaderSearch.ROWS, linesAboveFooter) && sheet.characters() < SEARCHED_CHARACTERS) {
            Line next = sheet.next();
            if (next == null) {
                break;
            }
            top.add(next);
        }
        if (top.isEmpty()) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "The sheet is empty. Give it a header, or choose another with sheet=.");
        }
        return top;
    }

    private static List<String> names(Line row, int width, Spaces spaces) {
        return IntStream.range(0, width)
                .mapToObj(i -> Objects.toString(
                        i < row.cells().size() ? Cells.shown(row.cells().get(i)) : null, ""))
                .map(name -> spaces == Spaces.DROP ? Cells.strip(name) : name)
                .toList();
    }

    /** The zip and XML readers wrap our own refusals, and fail on a damaged file in unchecked ways too. */
    private static <T> T attempt(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            throw Refusals.among(e).orElseGet(WorkbookRecords::damaged);
        }
    }
}
