package dev.hindsight.input.parquet;

import dev.hindsight.model.problem.ErrorCode;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/** Undoes the compression of a page. */
final class Codecs {

    /** Up to this size a Snappy page is expanded in one piece, which is several times faster than as a stream. */
    private static final int WHOLE_PAGE_BYTES = 4 << 20;

    private static final int SNAPPY_WINDOW = 1 << 20;
    private static final int HADOOP_FRAME_HEADER = 8;

    private Codecs() {}

    static InputStream expanded(CompressionCodec codec, InputStream stored, int storedSize, int size)
            throws IOException {
        if (storedSize == 0) {
            return stored;
        }
        var in = new BufferedInputStream(stored, Math.min(storedSize + HADOOP_FRAME_HEADER, 64 * 1024));
        return switch (codec) {
            case UNCOMPRESSED -> in;
            case SNAPPY ->
                Math.max(size, storedSize) <= WHOLE_PAGE_BYTES
                        ? snappy(IOUtils.toByteArray(in, storedSize), size)
                        : new SnappyCompressorInputStream(in, SNAPPY_WINDOW);
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case ZSTD -> new ZstdInputStream(in);
            case BROTLI -> new BrotliInputStream(in);
            case LZ4_RAW -> new BlockLZ4CompressorInputStream(in);
            case LZ4 -> isHadoopFrame(in, storedSize, size) ? hadoopFrames(in) : new BlockLZ4CompressorInputStream(in);
            case LZO ->
                throw ErrorCode.UNSUPPORTED_FORMAT.problem(
                        "The Parquet file is compressed with LZO, which is not read. Write it with Snappy or Zstandard.");
        };
    }

    private static InputStream snappy(byte[] stored, int size) {
        var page = new byte[size];
        int length = new SnappyDecompressor().decompress(stored, 0, stored.length, page, 0, size);
        return new ByteArrayInputStream(page, 0, length);
    }

    /** Under the one name LZ4, Spark writes blocks with both their sizes in front, and others write a bare block. */
    private static boolean isHadoopFrame(BufferedInputStream in, int storedSize, int size) throws IOException {
        in.mark(HADOOP_FRAME_HEADER);
        ByteBuffer sizes = ByteBuffer.wrap(in.readNBytes(HADOOP_FRAME_HEADER));
        in.reset();
        return sizes.remaining() == HADOOP_FRAME_HEADER
                && Integer.toUnsignedLong(sizes.getInt()) <= size
                && Integer.toUnsignedLong(sizes.getInt()) <= storedSize - HADOOP_FRAME_HEADER;
    }

    /** A frame has its expanded size, and then blocks, each after its stored size, until they make up that size. */
    private static InputStream hadoopFrames(InputStream in) {
        return new InputStream() {
            private InputStream block = InputStream.nullInputStream();
            private int leftInFrame;

            @Override
            public int read() throws IOException {
                var one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count;
                while ((count = block.read(into, offset, length)) < 0) {
                    if (leftInFrame == 0 && (leftInFrame = nextSize()) == 0) {
                        return -1;
                    }
                    block = new BlockLZ4CompressorInputStream(BoundedInputStream.builder()
                            .setInputStream(in)
                            .setMaxCount(nextSize())
                            .get());
                }
                leftInFrame -= count;
                return count;
            }

            private int nextSize() throws IOException {
                byte[] size = in.readNBytes(Integer.BYTES);
                return size.length == 0 ? 0 : ByteBuffer.wrap(size).getInt();
            }
        };
    }
}
