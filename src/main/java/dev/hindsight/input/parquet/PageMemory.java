package dev.hindsight.input.parquet;

import dev.hindsight.input.file.Spool;
import dev.hindsight.platform.Closing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Holds the pages that are being read: on the heap within an allowance, and beyond it in a mapped temporary file. DuckDB
 * writes pages of 100 MB, and a file may have thousands of columns.
 */
final class PageMemory implements Closing.Resource {

    private static final long HEAP_BYTES = 24 << 20;
    private static final int CHUNK = 256 * 1024;

    private long onHeap;
    private @Nullable FileChannel file;
    private long fileSize;

    /** Room for one page. Each page that is put in it replaces the one before. */
    final class Slot {

        private int heapBytes;
        private long regionOffset;
        private long regionBytes;
        private ByteBuffer mapped = ByteBuffer.allocate(0);

        /** Takes a page that must have exactly this size. */
        ByteBuffer hold(InputStream page, int size) throws IOException {
            onHeap -= heapBytes;
            heapBytes = onHeap + size <= HEAP_BYTES ? size : 0;
            onHeap += heapBytes;
            ByteBuffer held = heapBytes == size ? Bits.wrap(IOUtils.toByteArray(page, size)) : spilled(page, size);
            // Reading on to the end also makes a codec compare its checksum.
            if (page.read() >= 0) {
                throw new IOException("A page is longer than it says");
            }
            return held;
        }

        private ByteBuffer spilled(InputStream page, int size) throws IOException {
            if (size > regionBytes) {
                regionOffset = fileSize;
                regionBytes = 2L * size;
                fileSize += regionBytes;
                mapped = ByteBuffer.allocate(0);
            }
            for (int done = 0; done < size; done += Math.min(CHUNK, size - done)) {
                write(Bits.wrap(IOUtils.toByteArray(page, Math.min(CHUNK, size - done))), regionOffset + done);
            }
            if (size > mapped.capacity()) {
                mapped = map(regionOffset, size);
            }
            return mapped.slice(0, size).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    private void write(ByteBuffer bytes, long offset) {
        try {
            while (bytes.hasRemaining()) {
                file().write(bytes, offset + bytes.position());
            }
        } catch (IOException e) {
            throw Spool.unavailable(e);
        }
    }

    private ByteBuffer map(long offset, int size) {
        try {
            return file().map(FileChannel.MapMode.READ_ONLY, offset, size);
        } catch (IOException e) {
            throw Spool.unavailable(e);
        }
    }

    private FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("hindsight-", ".pages"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    /** A mapping keeps its disk space until it is collected, unless the file is emptied first. */
    @Override
    public void close() {
        try (FileChannel used = file) {
            if (used != null) {
                used.truncate(0);
            }
        } catch (IOException e) {
            // Windows does not shorten a mapped file. It deletes it once the mapping is collected.
        }
    }
}
