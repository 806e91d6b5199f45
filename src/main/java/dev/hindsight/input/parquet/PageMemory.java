package dev.hindsight.input.parquet;

import dev.hindsight.platform.Closing;
import dev.hindsight.platform.TemporaryFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.commons.io.IOUtils;

/**
 * Holds the pages that are being read: on the heap within an allowance, and beyond it in a mapped temporary file. DuckDB
 * writes pages of 100 MB, and a file may have thousands of columns.
 */
final class PageMemory implements Closing.Resource {

    private static final long HEAP_BYTES = 24 << 20;
    private static final int CHUNK = 256 * 1024;

    private final TemporaryFile file = new TemporaryFile();
    private long onHeap;

    /** Room for one page. Each page that is put in it replaces the one before. */
    final class Slot {
        private int heapBytes;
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
            mapped.clear();
            for (int left = size; left > 0; left -= CHUNK) {
                byte[] chunk = IOUtils.toByteArray(page, Math.min(CHUNK, left));
                // The room grows with what really comes, since a damaged page may claim any size.
                if (mapped.remaining() < chunk.length) {
                    long room = Math.min(4L * (mapped.position() + chunk.length), size + size / 8L);
                    mapped = file.mapZeros((int) Math.min(room, Integer.MAX_VALUE))
                            .put(mapped.flip());
                }
                mapped.put(chunk);
            }
            return mapped.slice(0, size).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
