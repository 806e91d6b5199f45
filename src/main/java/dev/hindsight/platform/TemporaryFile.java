package dev.hindsight.platform;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of bytes on disk, for any number of threads. Where the system allows it, the file has no name from the start,
 * so not even a crash leaves it behind. It is made when the first block is written.
 */
public final class TemporaryFile implements AutoCloseable {

    public record Block(long offset, int length) {}

    /** The JDK copies through a native buffer as large as a call asks for, and each thread keeps its largest. */
    private static final int MAX_TRANSFER = 256 * 1024;

    private @Nullable FileChannel file;
    private long size;

    public synchronized Block append(byte[] bytes) {
        var block = new Block(size, bytes.length);
        try {
            for (int done = 0; done < bytes.length; ) {
                done += file().write(window(bytes, done), size + done);
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
        size += bytes.length;
        return block;
    }

    public byte[] read(Block block) {
        var bytes = new byte[block.length()];
        try {
            for (int done = 0; done < bytes.length; ) {
                int count = file().read(window(bytes, done), block.offset() + done);
                if (count < 0) {
                    throw new EOFException();
                }
                done += count;
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
        return bytes;
    }

    /**
     * Memory that takes no heap, and must not be used after closing. Its zeros are written first, so that a full disk
     * fails here.
     */
    public synchronized ByteBuffer mapZeros(int bytes) {
        long offset = size;
        while (size < offset + bytes) {
            append(new byte[MAX_TRANSFER]);
        }
        try {
            return file().map(FileChannel.MapMode.READ_WRITE, offset, bytes).order(ByteOrder.nativeOrder());
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    /** A mapping keeps its disk space until it is collected, unless the file is emptied first. */
    @Override
    public synchronized void close() {
        try (FileChannel used = file) {
            if (used != null) {
                used.truncate(0);
            }
        } catch (IOException stillMapped) {
            // Windows does not shorten a mapped file. It deletes it once the mapping is collected.
        }
    }

    private static ByteBuffer window(byte[] bytes, int from) {
        return ByteBuffer.wrap(bytes, from, Math.min(bytes.length - from, MAX_TRANSFER));
    }

    private synchronized FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("hindsight-sort-", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private static Problem unusable(IOException failure) {
        return ErrorCode.UNAVAILABLE.problem(
                "The service cannot use its temporary folder (" + failure.getMessage() + "). Check its free space.");
    }
}
