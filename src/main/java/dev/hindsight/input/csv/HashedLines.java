package dev.hindsight.input.csv;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Records.Notation;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.raw.LineHasher;
import dev.hindsight.input.raw.RawRecords;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A CSV file whose raw hashes are those of its lines, so that a skipped row is not even decoded. */
public final class HashedLines implements RawRecords {

    private final FileContent content;
    private final Supplier<Records> file;
    private final LineFeeder lines;
    private final CsvRecords parser;
    private final LineHasher hasher;
    private long peekedLine;

    public HashedLines(FileContent content, ReadOptions options, RowSpec spec) {
        this.content = content;
        file = () -> new CsvRecords(content, options, spec, Spaces.DROP);
        lines = new LineFeeder(content.bytes());
        parser = new CsvRecords(content, lines, options, spec, Spaces.DROP);
        // In Hindsight's own files, an unused cell tells whether the row is escaped.
        hasher = new LineHasher(
                parser.layout().separator(),
                parser.layout().quote() == ReadOptions.Quote.NONE ? LineHasher.NO_QUOTE : '"',
                content.authorship().isOwn() ? new BitSet() : new FieldMatcher(spec).unusedAmong(parser.header()));
    }

    /** Whether the file is CSV in a charset in which a line's end has its ASCII bytes, and no other character has them. */
    public static boolean canRead(FileContent content) {
        if (!content.media().isCsv()) {
            return false;
        }
        Charset charset = content.charset();
        return charset.equals(StandardCharsets.UTF_8)
                || (charset.canEncode()
                        && charset.newEncoder().maxBytesPerChar() == 1
                        && Arrays.equals("\r\n".getBytes(charset), new byte[] {'\r', '\n'}));
    }

    @Override
    public String layout() {
        return "lines %s %s %s".formatted(content.charset(), parser.layout().separator(), parser.escapes());
    }

    @Override
    public @Nullable HashValue128 peek() {
        peekedLine = parser.lastLine() + 1;
        try {
            return parser.hasReachedFooter() || !lines.isAtEndOfLine(parser.lastLine()) ? null : lines.peek(hasher);
        } catch (IOException failure) {
            throw content.unreadable(failure, 0);
        }
    }

    @Override
    public List<HashValue128> likelyHashesAhead(int records) {
        return lines.hashesAhead(hasher, records);
    }

    @Override
    public long skip() {
        lines.skip();
        return parser.countSkippedRow();
    }

    @Override
    public @Nullable Row next() {
        return parser.next();
    }

    @Override
    public boolean gaveWhatWasPeeked() {
        return parser.lastLine() == peekedLine && lines.isAtEndOfLine(peekedLine);
    }

    @Override
    public Records again() {
        return file.get();
    }

    @Override
    public List<String> header() {
        return parser.header();
    }

    @Override
    public Notation notation() {
        return parser.notation();
    }

    @Override
    public void close() {
        parser.close();
    }
}
