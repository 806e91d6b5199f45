package dev.hindsight.output.parquet;

import dev.hindsight.input.parquet.ParquetFile;
import dev.hindsight.input.parquet.Thrift;
import dev.hindsight.platform.TemporaryFile;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** Sends a file's chunks one after another, and then the footer that says where they went. */
final class FileLayout {

    private static final byte[] MAGIC = ParquetFile.MAGIC.getBytes(StandardCharsets.US_ASCII);

    private final TemporaryFile scratch;
    private final List<TemporaryFile.Block> groups = new ArrayList<>();
    private RowGroup group = emptyGroup();
    private long position;
    private long rows;

    /** There may be a great many row groups, so their metadata waits in the temporary file. */
    FileLayout(TemporaryFile scratch) {
        this.scratch = scratch;
    }

    void send(ChunkWriter.Chunk chunk, OutputStream out) throws IOException {
        place(chunk.metadata(), 0, out);
        for (TemporaryFile.Block page : chunk.pages()) {
            out.write(scratch.read(page));
        }
    }

    /** Sends a chunk of another file byte for byte, without the indexes that lie elsewhere in that file. */
    void copy(ParquetFile source, ColumnMetaData chunk, OutputStream out) throws IOException {
        long start = ParquetFile.startOf(chunk);
        if (chunk.getDictionary_page_offset() == 0) {
            chunk.unsetDictionary_page_offset();
        }
        chunk.unsetIndex_page_offset();
        chunk.unsetBloom_filter_offset();
        chunk.unsetBloom_filter_length();
        place(chunk, start, out);
        source.range(start, chunk.getTotal_compressed_size()).transferTo(out);
    }

    void endGroup(long groupRows) {
        groups.add(scratch.append(Thrift.bytesOf(group.setNum_rows(groupRows))));
        group = emptyGroup();
        rows += groupRows;
    }

    /** Adds the row count and the row groups to the footer, and sends it. */
    void finish(FileMetaData footer, OutputStream out) throws IOException {
        start(out);
        footer.setNum_rows(rows).setRow_groups(new AbstractList<>() {
            @Override
            public RowGroup get(int index) {
                return Thrift.read(new RowGroup(), new ByteArrayInputStream(scratch.read(groups.get(index))));
            }

            @Override
            public int size() {
                return groups.size();
            }
        });
        var counted = new CountingOutputStream(new BufferedOutputStream(out));
        Thrift.write(footer, counted);
        counted.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(counted.getCount())
                .array());
        counted.write(MAGIC);
        counted.flush();
    }

    /** Moves a chunk's offsets from where it started to where it is about to be sent. */
    private void place(ColumnMetaData chunk, long oldStart, OutputStream out) throws IOException {
        start(out);
        chunk.setData_page_offset(chunk.getData_page_offset() - oldStart + position);
        if (chunk.isSetDictionary_page_offset()) {
            chunk.setDictionary_page_offset(chunk.getDictionary_page_offset() - oldStart + position);
        }
        if (!group.isSetFile_offset()) {
            group.setFile_offset(position);
        }
        group.addToColumns(new ColumnChunk(0).setMeta_data(chunk));
        group.setTotal_byte_size(group.getTotal_byte_size() + chunk.getTotal_uncompressed_size());
        group.setTotal_compressed_size(group.getTotal_compressed_size() + chunk.getTotal_compressed_size());
        position += chunk.getTotal_compressed_size();
    }

    private void start(OutputStream out) throws IOException {
        if (position == 0) {
            out.write(MAGIC);
            position = MAGIC.length;
        }
    }

    private static RowGroup emptyGroup() {
        return new RowGroup(new ArrayList<>(), 0, 0);
    }
}
