package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.Authorship;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file as cells, empty ones included. */
final class CsvLines implements AutoCloseable {

    private final MeteredStream bytes;
    private final CellCollector collector;
    private final Iterator<Object[]> records;
    private long skippedLines;

    /** Starts below the layout's title lines. */
    CsvLines(FileContent content, InputStream file, CsvLayout layout, Spaces spaces) {
        Limits limits = content.limits();
        this.bytes = MeteredStream.perRow(file, limits);
        this.collector = new CellCollector(spaces, limits);
        try {
            CsvReader<Object[]> reader = layout.parser()
                    .maxBufferSize(Math.toIntExact(limits.cellSize().toBytes()))
                    .build(collector, content.text(bytes));
            for (long skipped = 0; skipped < layout.titleLines(); skipped++) {
                reader.skipLines(1);
                bytes.renew();
            }
            this.records = reader.iterator();
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Null at the end. It fails with the library's exceptions, which {@link CsvRecords} explains. */
    @Nullable
    Object @Nullable [] next() {
        bytes.renew();
        return records.hasNext() ? records.next() : null;
    }

    /** The line on which the last record starts, even one that could not be read. */
    long line() {
        return collector.line() + skippedLines;
    }

    void countSkippedLine() {
        skippedLines++;
    }

    String escapes() {
        return collector.escapes();
    }

    long lastLine() {
        return collector.lastLine() + skippedLines;
    }

    void expectRowsBy(Authorship authorship) {
        collector.expectRowsBy(authorship);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(bytes);
    }
}
