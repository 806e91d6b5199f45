package dev.hindsight.platform;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bytes on disk, for any number of threads. The file is made when it is first used. Where the system allows it, it has no
 * name from the start, so not even a killed process leaves it behind. A failure of the disk is a {@link Problem}, which
 * leaves {@link IOException} to mean a failure of the input.
 */
public final class TemporaryFile implements Closing.Resource {

    public record Block(long offset, int length) {}

    private static final Logger LOG = LoggerFactory.getLogger(TemporaryFile.class);

    /** The JDK copies through a native buffer as large as a call asks for, and each thread keeps its largest. */
    private static final int MAX_TRANSFER = 128 * 1024;

    private final String suffix;
    private @Nullable FileChannel file;
    private volatile long size;

    public TemporaryFile() {
        this(".scratch");
    }

    private TemporaryFile(String suffix) {
        this.suffix = suffix;
    }

    public static TemporaryFile of(InputStream content) throws IOException {
        var upload = new TemporaryFile(".upload");
        try {
            // An unusable folder should show before the content is waited for.
            upload.channel();
            byte[] chunk = new byte[MAX_TRANSFER];
            for (int length; (length = content.readNBytes(chunk, 0, MAX_TRANSFER)) > 0; ) {
                upload.append(chunk, 0, length);
            }
            return upload;
        } catch (IOException | RuntimeException failure) {
            upload.close();
            throw failure;
        }
    }

    public long size() {
        return size;
    }

    public Block append(byte[] bytes) {
        return append(bytes, 0, bytes.length);
    }

    public OutputStream appender() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                append(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                append(bytes, offset, length);
            }
        };
    }

    public byte[] read(Block block) {
        var bytes = new byte[block.length()];
        for (int done = 0; done < bytes.length; ) {
            int count = read(window(bytes, done, bytes.length - done), block.offset() + done);
            if (count < 0) {
                throw unusable(new EOFException());
            }
            done += count;
        }
        return bytes;
    }

    /** Reads as {@link FileChannel#read(ByteBuffer, long)} does. */
    public int read(ByteBuffer into, long position) {
        try {
            return channel().read(into, position);
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    public InputStream stream() {
        return stream(0, size);
    }

    /** The bytes from one offset up to another. */
    public InputStream stream(long from, long to) {
        return new InputStream() {
            private long position = from;

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                if (position >= to) {
                    return length == 0 ? 0 : -1;
                }
                int count = TemporaryFile.this.read(window(into, offset, Math.min(length, to - position)), position);
                position += Math.max(count, 0);
                return count;
            }
        };
    }

    /**
     * Memory that takes no heap, and must not be used after closing. Its zeros are written first, so that a full disk
     * fails here.
     */
    public synchronized ByteBuffer mapZeros(int bytes) {
        long offset = size;
        for (byte[] zeros = new byte[MAX_TRANSFER]; size < offset + bytes; ) {
            append(zeros);
        }
        try {
            return channel().map(FileChannel.MapMode.READ_WRITE, offset, bytes).order(ByteOrder.nativeOrder());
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

    private synchronized Block append(byte[] bytes, int offset, int length) {
        var block = new Block(size, length);
        try {
            for (int done = 0; done < length; ) {
                done += channel().write(window(bytes, offset + done, length - done), block.offset() + done);
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
        size = block.offset() + length;
        return block;
    }

    private static ByteBuffer window(byte[] bytes, int from, long length) {
        return ByteBuffer.wrap(bytes, from, (int) Math.min(length, MAX_TRANSFER));
    }

    private synchronized FileChannel channel() {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("hindsight-", suffix),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            return file;
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    private static Problem unusable(IOException failure) {
        LOG.error("A temporary file could not be used", failure);
        return ErrorCode.UNAVAILABLE.problem(
                "The service cannot use its temporary folder, which may be full. Try again later.");
    }
}
