package dev.hindsight.input.csv;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.raw.LineHasher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a parser a file's bytes one line at a time. Once the parser has finished a record it thus holds nothing of the next
 * line, which can be looked at and left out. Only the parser knows about quotes: a line within them is one that it asks for.
 */
final class LineFeeder extends InputStream {

    /** A longer line is given in pieces, and has no hash. */
    private static final int BUFFER_BYTES = 256 * 1024;

    private final InputStream file;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    /** The buffer's bytes as a string, since the JDK searches those many bytes at a time. */
    private String text = "";

    private int position;

    /** Where the line at the position ends, past its line feed. It equals the position until that line has been found. */
    private int endOfLine;

    private boolean isWithinLine;
    private boolean isLastBuffer;
    private long lines;

    LineFeeder(InputStream file) {
        this.file = file;
    }

    /** Whether the bytes given or skipped so far end with this line. A lone carriage return ends a line too, as it does for the parser. */
    boolean isAtEndOfLine(long line) {
        return !isWithinLine && lines == line;
    }

    /** Null at the end, and for a line that is too long. The line's end is left out, since systems write it differently. */
    @Nullable
    HashValue128 peek(LineHasher hasher) throws IOException {
        return findLine() && isWhole() ? hasher.hash(buffer, position, endOfText()) : null;
    }

    /** The hashes of up to so many of the next lines, as far as the buffer has them. */
    List<HashValue128> hashesAhead(LineHasher hasher, int count) {
        List<HashValue128> hashes = new ArrayList<>(count);
        for (int start = position, end;
                hashes.size() < count && (end = text.indexOf('\n', start)) > start;
                start = end + 1) {
            hashes.add(hasher.hash(buffer, start, buffer[end - 1] == '\r' ? end - 1 : end));
        }
        return hashes;
    }

    /** Passes over the line that was peeked at. */
    void skip() {
        position = endOfLine;
        lines++;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0 || !findLine()) {
            return length == 0 ? 0 : -1;
        }
        int count = Math.min(length, endOfLine - position);
        System.arraycopy(buffer, position, into, offset, count);
        for (int at = position, end = Math.min(position + count, endOfText()); at < end; at++) {
            lines += buffer[at] == '\r' ? 1 : 0;
        }
        isWithinLine = position + count < endOfLine || !isWhole();
        lines += isWithinLine ? 0 : 1;
        position += count;
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** False at the end of the file. */
    private boolean findLine() throws IOException {
        if (position == endOfLine) {
            int lineFeed = text.indexOf('\n', position);
            if (lineFeed < 0 && !isLastBuffer) {
                refill();
                lineFeed = text.indexOf('\n');
            }
            endOfLine = lineFeed < 0 ? text.length() : lineFeed + 1;
        }
        return position < endOfLine;
    }

    private boolean isWhole() {
        return isLastBuffer || buffer[endOfLine - 1] == '\n';
    }

    private int endOfText() {
        int end = buffer[endOfLine - 1] == '\n' ? endOfLine - 1 : endOfLine;
        return end > position && buffer[end - 1] == '\r' && isWhole() ? end - 1 : end;
    }

    private void refill() throws IOException {
        int kept = text.length() - position;
        System.arraycopy(buffer, position, buffer, 0, kept);
        int filled = kept + file.readNBytes(buffer, kept, BUFFER_BYTES - kept);
        text = new String(buffer, 0, filled, StandardCharsets.ISO_8859_1);
        isLastBuffer = filled < BUFFER_BYTES;
        position = 0;
    }
}
