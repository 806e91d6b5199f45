package dev.hindsight.input.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;

/** Steps through the pages of one column chunk. */
final class ChunkPages {

    private static final int HEADER_BUFFER = 256;

    private final ParquetFile file;
    private final ColumnMetaData chunk;
    private PageHeader header = new PageHeader();
    private long body;
    private long bytesLeft;

    ChunkPages(ParquetFile file, ColumnMetaData chunk) {
        this.file = file;
        this.chunk = chunk;
        this.body = ParquetFile.startOf(chunk);
        this.bytesLeft = chunk.getTotal_uncompressed_size();
    }

    PageHeader next() throws IOException {
        long start = body + header.getCompressed_page_size();
        BoundedInputStream in = file.countedFrom(start, HEADER_BUFFER);
        header = Thrift.read(new PageHeader(), in);
        body = start + in.getCount();
        // The chunks' stated sizes were held against the limit, so the pages must keep to them.
        bytesLeft -= header.getUncompressed_page_size();
        InputStream stored = file.range(body, header.getCompressed_page_size());
        if (header.getUncompressed_page_size() < 0 || bytesLeft < 0) {
            throw new IOException("The pages are larger than their chunk");
        } else if (header.isSetCrc() && checksum(stored) != header.getCrc()) {
            throw new IOException("A page does not match its checksum");
        }
        return header;
    }

    /** Expands the page whose header was read last. A data page of version 2 starts with levels that are not compressed. */
    ByteBuffer expandInto(PageMemory.Slot slot) throws IOException {
        DataPageHeaderV2 second = header.getData_page_header_v2();
        int levels = second == null
                ? 0
                : Math.addExact(second.getRepetition_levels_byte_length(), second.getDefinition_levels_byte_length());
        CompressionCodec codec =
                second == null || second.isIs_compressed() ? chunk.getCodec() : CompressionCodec.UNCOMPRESSED;
        int storedSize = header.getCompressed_page_size() - levels;
        int size = header.getUncompressed_page_size();
        try (var page = new SequenceInputStream(
                file.range(body, levels),
                Codecs.expanded(codec, file.range(body + levels, storedSize), storedSize, size - levels))) {
            return slot.hold(page, size);
        }
    }

    private static int checksum(InputStream stored) throws IOException {
        var checksum = new CRC32();
        new CheckedInputStream(stored, checksum).transferTo(OutputStream.nullOutputStream());
        return (int) checksum.getValue();
    }
}
