package dev.hindsight.input.file;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.TemporaryFile;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** One zip reader's own position in a {@link TemporaryFile}. Closing it leaves the spool open. */
public final class SpoolChannel implements SeekableByteChannel {

    /** A zip's directory is held in memory. A workbook's has a few entries for each sheet and picture. */
    private static final long DIRECTORY_BYTES = 8 << 20;

    private final TemporaryFile spool;
    private long position;
    private long allowance = DIRECTORY_BYTES;

    public SpoolChannel(TemporaryFile spool) {
        this.spool = spool;
    }

    public void directoryIsRead() {
        allowance = Long.MAX_VALUE;
    }

    @Override
    public int read(ByteBuffer into) {
        int count = spool.read(into, position);
        position += Math.max(count, 0);
        allowance -= Math.max(count, 0);
        if (allowance < 0) {
            throw ErrorCode.LIMIT_EXCEEDED.problem(
                    "The workbook or zip has too many parts. Send the sheet or the file by itself.");
        }
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long to) {
        position = to;
        return this;
    }

    @Override
    public long size() {
        return spool.size();
    }

    @Override
    public int write(ByteBuffer from) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
