package dev.hindsight.output.parquet;

import dev.hindsight.input.parquet.Thrift;
import dev.hindsight.platform.TemporaryFile;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Encodes one column of one row group. Each page goes to a temporary file as soon as it is full. */
final class ChunkWriter {

    /** A chunk's pages, and its metadata with offsets that count from its own start. */
    record Chunk(ColumnMetaData metadata, ColumnBounds bounds, List<TemporaryFile.Block> pages) {}

    /** What the chunks of one file share. */
    record Workspace(TemporaryFile file, ParquetProperties encoders, SnappyCompressor compressor) {

        private static final int BYTES_OF_ALL_PAGES = 2 << 20;
        private static final int MIN_PAGE_BYTES = 8 << 10;
        private static final int MAX_PAGE_BYTES = 256 << 10;

        /** Each column holds a page and a dictionary in memory, so more columns get smaller ones. */
        static Workspace forColumns(int columns) {
            int pageBytes = Math.max(MIN_PAGE_BYTES, Math.min(MAX_PAGE_BYTES, BYTES_OF_ALL_PAGES / columns));
            return new Workspace(
                    new TemporaryFile(),
                    ParquetProperties.builder()
                            .withPageSize(pageBytes)
                            .withDictionaryPageSize(pageBytes / 4)
                            .build(),
                    new SnappyCompressor());
        }

        int pageBytes() {
            return encoders.getPageSizeThreshold();
        }
    }

    private final ColumnForm form;
    private final Workspace workspace;
    private final ValuesWriter present;
    private final ValuesWriter values;
    private final List<TemporaryFile.Block> pages = new ArrayList<>();
    private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    private final ColumnBounds bounds;
    private long entries;
    private long expandedBytes;
    private int pageEntries;
    private int pageBytes;

    ChunkWriter(ColumnForm form, Workspace workspace) {
        this.form = form;
        this.workspace = workspace;
        bounds = form.newBounds();
        present = workspace.encoders().newDefinitionLevelWriter(form.descriptor());
        values = workspace.encoders().newValuesWriter(form.descriptor());
    }

    /** Returns how many bytes the value takes before any compression. */
    int add(@Nullable Object value) {
        present.writeInteger(value == null ? 0 : 1);
        int bytes = 1;
        if (value == null) {
            bounds.addNull();
        } else {
            bytes = form.encoder().write(value, values, bounds);
        }
        pageEntries++;
        pageBytes += bytes;
        if (pageBytes >= workspace.pageBytes()) {
            endPage();
        }
        return bytes;
    }

    Chunk finish() {
        if (pageEntries > 0) {
            endPage();
        }
        var metadata = new ColumnMetaData();
        DictionaryPage dictionary = values.toDictPageAndClose();
        if (dictionary != null) {
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(
                            new DictionaryPageHeader(dictionary.getDictionarySize(), used(dictionary.getEncoding())));
            pages.add(0, store(header, dictionary.getBytes()));
            metadata.setDictionary_page_offset(0)
                    .setData_page_offset(pages.get(0).length());
        }
        var statistics = new Statistics().setNull_count(bounds.nulls());
        bounds.least().ifPresent(statistics::setMin_value);
        bounds.greatest().ifPresent(statistics::setMax_value);
        metadata.setType(form.element().getType())
                .setPath_in_schema(List.of(form.element().getName()))
                .setEncodings(List.copyOf(encodings))
                .setCodec(CompressionCodec.SNAPPY)
                .setNum_values(entries)
                .setStatistics(statistics)
                .setTotal_uncompressed_size(expandedBytes)
                .setTotal_compressed_size(
                        pages.stream().mapToLong(TemporaryFile.Block::length).sum());
        return new Chunk(metadata, bounds, pages);
    }

    private void endPage() {
        // Asking for the bytes is what makes the encoder decide whether its dictionary pays.
        BytesInput page = BytesInput.concat(present.getBytes(), values.getBytes());
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(
                        new DataPageHeader(pageEntries, used(values.getEncoding()), Encoding.RLE, Encoding.RLE));
        pages.add(store(header, page));
        present.reset();
        values.reset();
        entries += pageEntries;
        pageEntries = 0;
        pageBytes = 0;
    }

    private Encoding used(org.apache.parquet.column.Encoding encoding) {
        Encoding named = Encoding.valueOf(encoding.name());
        encodings.add(named);
        return named;
    }

    private TemporaryFile.Block store(PageHeader header, BytesInput content) {
        int size = Math.toIntExact(content.size());
        var page = new ByteArrayOutputStream(size);
        try {
            content.writeAllTo(page);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        var compressed = new byte[workspace.compressor().maxCompressedLength(size)];
        int length = workspace.compressor().compress(page.toByteArray(), 0, size, compressed, 0, compressed.length);
        var checksum = new CRC32();
        checksum.update(compressed, 0, length);
        page.reset();
        Thrift.write(
                header.setUncompressed_page_size(size)
                        .setCompressed_page_size(length)
                        .setCrc((int) checksum.getValue()),
                page);
        expandedBytes += page.size() + size;
        page.write(compressed, 0, length);
        return workspace.file().append(page.toByteArray());
    }
}
