package dev.hindsight.input.file;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;

/** Refuses to give more than an allowance of bytes, which bounds whatever a parser builds from them. */
public final class MeteredStream extends FilterInputStream {

    /** Parsers read ahead, and that must not count against the row that they are in. */
    private static final int READ_AHEAD = 64 * 1024;

    private final long allowance;
    private final Supplier<Problem> refusal;
    private long used;

    public MeteredStream(InputStream in, long allowance, Supplier<Problem> refusal) {
        super(in);
        this.allowance = allowance;
        this.refusal = refusal;
    }

    /** Allows one row's worth, to be {@linkplain #renew renewed} for each. */
    public static MeteredStream perRow(InputStream in, Limits limits) {
        return new MeteredStream(in, limits.rowSize().toBytes() + READ_AHEAD, () -> Refusals.rowTooLarge(limits));
    }

    public void renew() {
        used = 0;
    }

    @Override
    public int read() throws IOException {
        int next = in.read();
        count(next < 0 ? 0 : 1);
        return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        count(Math.max(count, 0));
        return count;
    }

    private void count(int bytes) {
        used += bytes;
        if (used > allowance) {
            throw refusal.get();
        }
    }
}
