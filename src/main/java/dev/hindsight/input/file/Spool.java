package dev.hindsight.input.file;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private temporary file, written once and then read by any number of threads. On Unix it has no name from the
 * start, so not even a killed process leaves it behind. A failure of the disk is a {@link Problem}, which leaves
 * {@link IOException} to mean a failure of the input.
 */
public final class Spool implements Closeable {

    private static final Logger log = LoggerFactory.getLogger(Spool.class);
    private static final int CHUNK = 128 * 1024;

    private final FileChannel file;
    private volatile long size;

    public Spool() {
        try {
            file = FileChannel.open(Files.createTempFile("hindsight-", ".upload"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    public static Spool of(InputStream content) throws IOException {
        var spool = new Spool();
        try {
            byte[] chunk = new byte[CHUNK];
            for (int length; (length = content.readNBytes(chunk, 0, CHUNK)) > 0; ) {
                spool.append(ByteBuffer.wrap(chunk, 0, length));
            }
            return spool;
        } catch (IOException | RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    public synchronized void append(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                size += file.write(bytes);
            }
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    public OutputStream appender() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                append(ByteBuffer.wrap(bytes, offset, length));
            }
        };
    }

    public long size() {
        return size;
    }

    /** As {@link FileChannel#read(ByteBuffer, long)}. */
    public int read(ByteBuffer into, long position) {
        try {
            return file.read(into, position);
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    InputStream stream() {
        return stream(0, size);
    }

    /** The bytes from one offset up to another. */
    public InputStream stream(long from, long to) {
        return new InputStream() {
            private long position = from;

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                if (position >= to) {
                    return length == 0 ? 0 : -1;
                }
                // The JDK reads through a native buffer as large as a call asks for, and each thread keeps its largest.
                int asked = (int) Math.min(Math.min(length, CHUNK), to - position);
                int count = Spool.this.read(ByteBuffer.wrap(into, offset, asked), position);
                position += Math.max(count, 0);
                return count;
            }
        };
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            log.warn("A temporary file could not be closed", e);
        }
    }

    public static Problem unavailable(IOException cause) {
        log.error("A temporary file could not be used", cause);
        return ErrorCode.UNAVAILABLE.problem(
                "The server could not keep the file in its temporary folder, which may be full. Try again later.");
    }
}
