package dev.hindsight.input.csv;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.input.SeenRows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes without the lines that have been seen before. It knows nothing of quotes: {@link #originOf} tells afterwards whether a line
 * that was left out stood within one of the parser's records.
 */
final class LineFilter extends InputStream {

    /**
     * Where a record of the filtered bytes stands in the file.
     *
     * @param hash of its line, if it has one to itself
     */
    record Origin(long linesLeftOut, @Nullable HashValue128 hash) {}

    /** A line that was passed on. Each bare carriage return in it makes the parser count one more. */
    private record Passed(long firstLine, long lastLine, long linesLeftOut, HashValue128 hash) {}

    /** A line in the buffer. Its hash is without its line end, which another system may write another way. */
    private record Line(int end, int next, HashValue128 hash) {}

    private static final int LINES_AHEAD = 64;

    private static final Hasher128 HASHER = Hashing.xxh3_128();

    /** From a longer line on, all bytes are passed on as they are. */
    private static final int BUFFER_BYTES = 256 * 1024;

    /** The same once the parser is so many lines into one record. */
    private static final int MAX_UNREAD_LINES = 1 << 16;

    private final InputStream in;
    private final SeenRows seen;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final Deque<Passed> unread = new ArrayDeque<>();

    private int position;
    private int endOfPassed;
    private int limit;
    private boolean atEnd;
    private boolean passesAll;
    private long linesPassed;
    private long linesLeftOut;

    LineFilter(InputStream in, SeenRows seen) {
        this.in = in;
        this.seen = seen;
    }

    /** Whether a line feed is the same one byte in this charset, and part of no other character. */
    static boolean suits(Charset charset) {
        return charset.equals(StandardCharsets.UTF_8)
                || (charset.canEncode()
                        && charset.newEncoder().maxBytesPerChar() == 1
                        && Arrays.equals("\r\n".getBytes(charset), new byte[] {'\r', '\n'}));
    }

    boolean hasLeftOutAny() {
        return linesLeftOut > 0;
    }

    /** Takes each record's first and last line as the parser counts them, in order. */
    Origin originOf(long firstLine, long lastLine) {
        while (!unread.isEmpty() && unread.getFirst().lastLine() < firstLine) {
            unread.removeFirst();
        }
        Passed first = unread.peekFirst();
        if (first == null) {
            return new Origin(linesLeftOut, null);
        }
        if (first.lastLine() >= lastLine) {
            return new Origin(first.linesLeftOut(), first.firstLine() == first.lastLine() ? first.hash() : null);
        }
        long leftOutByItsEnd = unread.stream()
                .filter(line -> line.lastLine() >= lastLine)
                .findFirst()
                .map(Passed::linesLeftOut)
                .orElse(linesLeftOut);
        if (leftOutByItsEnd != first.linesLeftOut()) {
            throw new SeenRows.WholeBatchNeeded();
        }
        return new Origin(first.linesLeftOut(), null);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    /** While it is open whether any line can be left out, it gives one line at a time, so that the parser is not far ahead. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = 0;
        while (count < length && (position < endOfPassed || ((count == 0 || !seen.isUndecided()) && passNext()))) {
            int part = Math.min(length - count, endOfPassed - position);
            System.arraycopy(buffer, position, into, offset + count, part);
            position += part;
            count += part;
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** False at the end of the file. */
    private boolean passNext() throws IOException {
        while (true) {
            passesAll |= unread.size() == MAX_UNREAD_LINES;
            if (!passesAll && (!ahead.isEmpty() || hashAhead())) {
                if (passUnlessKnown(ahead.removeFirst())) {
                    return true;
                }
                continue;
            }
            passesAll |= limit - position == BUFFER_BYTES;
            if (passesAll && position < limit) {
                endOfPassed = limit;
                return true;
            } else if (atEnd) {
                return false;
            }
            refill();
        }
    }

    /** False if the buffer has no whole line left. */
    private boolean hashAhead() {
        List<HashValue128> hashes = new ArrayList<>(LINES_AHEAD);
        for (int start = position; start < limit && ahead.size() < LINES_AHEAD; ) {
            int feed = ByteSearch.indexOf(buffer, '\n', start, limit);
            if (feed == limit && !atEnd) {
                break;
            }
            int end = feed > start && buffer[feed - 1] == '\r' ? feed - 1 : feed;
            var line = new Line(end, Math.min(feed + 1, limit), HASHER.hashBytesTo128Bits(buffer, start, end - start));
            ahead.addLast(line);
            hashes.add(line.hash());
            start = line.next();
        }
        seen.expect(hashes);
        return !ahead.isEmpty();
    }

    private boolean passUnlessKnown(Line line) {
        endOfPassed = line.next();
        if (seen.skips(line.hash())) {
            linesLeftOut++;
            position = endOfPassed;
            return false;
        }
        long firstLine = ++linesPassed;
        for (int at = position; (at = ByteSearch.indexOf(buffer, '\r', at, line.end())) < line.end(); at++) {
            linesPassed++;
        }
        unread.addLast(new Passed(firstLine, linesPassed, linesLeftOut, line.hash()));
        return true;
    }

    private void refill() throws IOException {
        int kept = limit - position;
        System.arraycopy(buffer, position, buffer, 0, kept);
        position = 0;
        endOfPassed = 0;
        limit = kept + in.readNBytes(buffer, kept, BUFFER_BYTES - kept);
        atEnd = limit < BUFFER_BYTES;
    }
}
