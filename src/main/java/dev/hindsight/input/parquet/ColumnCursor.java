package dev.hindsight.input.parquet;

import dev.hindsight.model.value.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * One column's entries within a row group. An entry's definition level tells how much of the path to its value is
 * present, and its repetition level tells which list on that path it continues, with 0 for a new row.
 */
final class ColumnCursor {

    /** Dictionaries of up to this size in all are cached as cells, which takes about ten times as much memory. */
    private static final int CACHED_DICTIONARY_BYTES = 1 << 20;

    /** What all cursors of one column share, from row group to row group. */
    record Source(
            SchemaNode leaf,
            StoredValues stored,
            LogicalValues logical,
            PageMemory.Slot dictionarySlot,
            PageMemory.Slot pageSlot) {}

    private final Source column;
    private final ChunkPages pages;
    private final int maxDefinition;
    private final int maxCachedBytes;
    private @Nullable PageDictionary dictionary;
    private Runs repetitions = new Runs(ByteBuffer.allocate(0), 0);
    private Runs definitions = repetitions;
    private Supplier<Object> cells = ColumnCursor::noValue;
    private long leftInChunk;
    private int leftInPage;
    private int repetition;
    private int definition;

    ColumnCursor(Source column, ParquetFile file, RowGroup group) {
        ColumnMetaData chunk =
                group.getColumns().get(column.leaf().firstColumn()).getMeta_data();
        if (chunk.getType() != column.leaf().element().getType()) {
            throw new IllegalArgumentException("A chunk is not of its column's type");
        }
        this.column = column;
        this.pages = new ChunkPages(file, chunk);
        this.maxDefinition = column.leaf().definition();
        this.maxCachedBytes = CACHED_DICTIONARY_BYTES / group.getColumnsSize();
        this.leftInChunk = chunk.getNum_values() + 1;
        advance();
    }

    ColumnType type() {
        return column.logical().type();
    }

    int repetition() {
        return repetition;
    }

    int definition() {
        return definition;
    }

    boolean isAtEnd() {
        return leftInChunk == 0 && leftInPage == 0;
    }

    /** Gives the entry's cell, or null if it has no value, and moves to the next entry. */
    @Nullable
    Object take() {
        Object cell = definition == maxDefinition && leftInChunk > 0 ? cells.get() : null;
        advance();
        return cell;
    }

    private void advance() {
        if (--leftInChunk < 0) {
            throw new IllegalArgumentException("A column has too few entries");
        } else if (leftInChunk == 0) {
            repetition = 0;
            return;
        }
        while (leftInPage == 0) {
            try {
                readPage();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        leftInPage--;
        repetition = repetitions.next();
        definition = Objects.checkIndex(definitions.next(), maxDefinition + 1);
    }

    private void readPage() throws IOException {
        PageHeader header = pages.next();
        int maxRepetition = column.leaf().repetition();
        if (header.getType() == PageType.DICTIONARY_PAGE) {
            int size = header.getDictionary_page_header().getNum_values();
            dictionary = new PageDictionary(
                    expanded(header, size, column.dictionarySlot()),
                    size,
                    column.stored(),
                    column.logical(),
                    maxCachedBytes);
        } else if (header.getType() == PageType.DATA_PAGE) {
            DataPageHeader data = header.getData_page_header();
            ByteBuffer page = expanded(header, data.getNum_values(), column.pageSlot());
            repetitions = sizedLevels(page, data.getRepetition_level_encoding(), maxRepetition);
            definitions = sizedLevels(page, data.getDefinition_level_encoding(), maxDefinition);
            startValues(page, data.getEncoding(), data.getNum_values());
        } else if (header.getType() == PageType.DATA_PAGE_V2) {
            DataPageHeaderV2 data = header.getData_page_header_v2();
            ByteBuffer page = expanded(header, data.getNum_values(), column.pageSlot());
            repetitions = Runs.ofLevels(Bits.take(page, data.getRepetition_levels_byte_length()), maxRepetition);
            definitions = Runs.ofLevels(Bits.take(page, data.getDefinition_levels_byte_length()), maxDefinition);
            startValues(page, data.getEncoding(), data.getNum_values());
        }
    }

    private ByteBuffer expanded(PageHeader header, int entries, PageMemory.Slot slot) throws IOException {
        column.stored().checkPage(header.getUncompressed_page_size(), entries);
        return pages.expandInto(slot);
    }

    private static Runs sizedLevels(ByteBuffer page, Encoding encoding, int highest) {
        if (highest > 0 && encoding != Encoding.RLE) {
            throw StoredValues.unsupported(encoding);
        }
        return Runs.ofLevels(highest == 0 ? Bits.take(page, 0) : Bits.takeSized(page), highest);
    }

    private void startValues(ByteBuffer page, Encoding encoding, int entries) {
        leftInPage = (int) Objects.checkIndex(entries, leftInChunk + 1);
        if (!page.hasRemaining()) {
            cells = ColumnCursor::noValue;
        } else if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
            var positions = new Runs(page, page.get());
            cells = () -> Objects.requireNonNull(dictionary).cell(positions.next());
        } else {
            Supplier<Object> values = column.stored().of(encoding, page);
            cells = () -> column.logical().cell(values.get());
        }
    }

    private static Object noValue() {
        throw new IllegalArgumentException("A page has no values");
    }
}
