package dev.hindsight.input.raw;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.BitSet;

/**
 * Hashes a line of separated cells as if its unused cells were empty, so that a column with the extract's time does not
 * make every line new. A cell that a parser could refuse, or cut up in another way, stays in the hash.
 */
public final class LineHasher {

    /** Stands for the quote character of a format that has none. No byte equals it. */
    public static final int NO_QUOTE = Integer.MIN_VALUE;

    private static final int MAX_DROPPED_BYTES = 256;
    private static final int MALFORMED = -1;

    private final char separator;
    private final int quote;
    private final BitSet unusedCells;
    private byte[] kept = new byte[0];

    public LineHasher(char separator, int quote, BitSet unusedCells) {
        this.separator = separator;
        this.quote = quote;
        // Only an ASCII separator is the same one byte in every charset.
        this.unusedCells = separator < Byte.MAX_VALUE ? unusedCells : new BitSet();
    }

    /** Takes the line without its end. */
    public HashValue128 hash(byte[] bytes, int from, int to) {
        if (unusedCells.isEmpty()) {
            return Hashing.xxh3_128().hashBytesTo128Bits(bytes, from, to - from);
        }
        kept = kept.length < to - from ? new byte[2 * (to - from)] : kept;
        int length = 0;
        int uncopied = from;
        for (int cell = 0, start = from, cells = unusedCells.length(); cell < cells && start < to; cell++) {
            int end = endOfCell(bytes, start, to);
            if (end == MALFORMED) {
                break;
            } else if (unusedCells.get(cell) && isShortAscii(bytes, start, end)) {
                System.arraycopy(bytes, uncopied, kept, length, start - uncopied);
                length += start - uncopied;
                uncopied = end;
            }
            start = end + 1;
        }
        System.arraycopy(bytes, uncopied, kept, length, to - uncopied);
        return Hashing.xxh3_128().hashBytesTo128Bits(kept, 0, length + to - uncopied);
    }

    /** A well-formed cell either has no quote, or is in quotes and has each of its own twice. */
    private int endOfCell(byte[] bytes, int start, int to) {
        boolean isOpen = false;
        int at = start;
        for (; at < to && (isOpen || bytes[at] != separator); at++) {
            if (bytes[at] == quote) {
                isOpen = !isOpen;
                if (isOpen ? at > start && bytes[at - 1] != quote : !mayFollowAQuote(bytes, at + 1, to)) {
                    return MALFORMED;
                }
            }
        }
        return isOpen ? MALFORMED : at;
    }

    private boolean mayFollowAQuote(byte[] bytes, int at, int to) {
        return at == to || bytes[at] == separator || bytes[at] == quote;
    }

    private static boolean isShortAscii(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= ' ') {
            at++;
        }
        return at == to && to - from <= MAX_DROPPED_BYTES;
    }
}
