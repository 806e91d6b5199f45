package dev.hindsight.input.parquet;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column chunk's dictionary. It stays in its page, and only a small one is also cached as cells, for speed. */
final class PageDictionary {

    /** Where values vary in length, only every 16th one's offset is kept, and the others are found from there. */
    private static final int STRIDE = 16;

    private final ByteBuffer page;
    private final int size;
    private final StoredValues stored;
    private final LogicalValues logical;
    private final int[] starts;
    private final @Nullable Object[] cells;

    PageDictionary(ByteBuffer page, int size, StoredValues stored, LogicalValues logical, int maxCachedBytes) {
        this.page = page;
        this.size = Objects.checkIndex(size, page.limit() / (stored.variesInLength() ? Integer.BYTES : 1) + 1);
        this.stored = stored;
        this.logical = logical;
        this.cells = new Object[page.limit() <= maxCachedBytes ? size : 0];
        this.starts = new int[stored.variesInLength() ? size / STRIDE + 1 : 0];
        for (int block = 1; block < starts.length; block++) {
            starts[block] = after(starts[block - 1], STRIDE);
        }
    }

    Object cell(int index) {
        if (Objects.checkIndex(index, size) >= cells.length) {
            return read(index);
        }
        Object cell = cells[index];
        if (cell == null) {
            cell = read(index);
            cells[index] = cell;
        }
        return cell;
    }

    private Object read(int index) {
        page.position(
                stored.variesInLength()
                        ? after(starts[index / STRIDE], index % STRIDE)
                        : Math.multiplyExact(index, stored.width()));
        return logical.cell(stored.plain(page));
    }

    private int after(int start, int values) {
        int position = start;
        for (int i = 0; i < values; i++) {
            position += Integer.BYTES + Objects.checkIndex(page.getInt(position), page.limit());
        }
        return position;
    }
}
