package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.input.file.Records;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.input.file.Spaces;
import dev.hindsight.input.file.TableRows;
import dev.hindsight.input.rows.FieldMatcher;
import dev.hindsight.input.value.Cells;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file. */
public final class CsvRecords implements Records {

    private final FileContent content;
    private final Limits limits;
    private final CsvLayout layout;
    private final MeteredStream bytes;
    private final Iterator<Object[]> lines;
    private final CellCollector collector;
    private final TableRows rows;

    public CsvRecords(FileContent content, ReadOptions options, RowSpec shape, Spaces spaces) {
        this.content = content;
        this.limits = content.limits();
        this.layout = CsvLayout.of(content, options.separator(), new FieldMatcher(shape));
        this.collector = new CellCollector(spaces, limits);
        this.bytes = MeteredStream.perRow(content.bytes(), limits);
        try {
            CsvReader<Object[]> reader = layout.parser()
                    .maxBufferSize(Math.toIntExact(limits.cellSize().toBytes()))
                    .build(collector, content.text(bytes));
            reader.skipLines(layout.titleLines());
            this.lines = reader.iterator();
            this.rows = new TableRows(header(lines), shape.blankRows());
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(bytes);
            throw explained(e, 0);
        }
    }

    private static List<String> header(Iterator<Object[]> lines) {
        while (lines.hasNext()) {
            Object[] cells = lines.next();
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
    public Dialect dialect() {
        return layout.separator() == ';' ? Dialect.SEMICOLONS : Dialect.PLAIN;
    }

    @Override
    public @Nullable Row next() {
        try {
            Row row = null;
            while (row == null && lines.hasNext()) {
                Object[] cells = lines.next();
                row = rows.accept(collector.line, cells);
                bytes.renew();
            }
            return row;
        } catch (CsvParseException | UncheckedIOException e) {
            throw explained(e, rows.count() + 1);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(bytes);
    }

    /** The library tells its failures apart by their messages only. */
    private RuntimeException explained(Exception failure, long row) {
        Throwable cause =
                failure instanceof Problem ? failure : Objects.requireNonNullElse(failure.getCause(), failure);
        if (cause instanceof IOException unreadable) {
            return content.unreadable(unreadable, Math.max(row - 1, 0));
        } else if (!(cause instanceof CsvParseException)) {
            return cause instanceof RuntimeException own ? own : new IllegalStateException(cause);
        }
        String message = String.valueOf(cause.getMessage());
        if (message.startsWith("The maximum buffer size")) {
            return Refusals.cellTooLarge(limits, row);
        }
        return Refusals.malformed(
                row,
                message.startsWith("Unclosed")
                        ? "A quote is opened and never closed. The file may be cut off."
                        : "Text follows a closing quote. Inside quotes, write a quote twice.");
    }

    /** Makes each cell's string once, straight from the parser's buffer. */
    private static final class CellCollector extends CsvCallbackHandler<Object[]> {

        private final Spaces spaces;
        private final Limits limits;
        private final List<@Nullable Object> cells = new ArrayList<>();
        private long line;

        CellCollector(Spaces spaces, Limits limits) {
            this.spaces = spaces;
            this.limits = limits;
        }

        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            cells.clear();
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            if (cells.size() == limits.fields()) {
                throw Refusals.tooManyFields(limits, 0);
            }
            int from = offset;
            int to = offset + length;
            if (!quoted && spaces == Spaces.DROP) {
                while (from < to && Cells.isSpace(buffer[from])) {
                    from++;
                }
                while (from < to && Cells.isSpace(buffer[to - 1])) {
                    to--;
                }
            }
            cells.add(from == to ? null : new String(buffer, from, to - from));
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
}
