package dev.hindsight.input.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.hindsight.platform.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesReaderForDouble;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.dictionary.PlainValuesDictionary.PlainBinaryDictionary;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/**
 * Shows why this package decodes pages itself: given a valid page, each of parquet-java's decoders takes memory for all
 * of its values. If one of these tests fails on the library's side, that decoder can take the place of ours.
 */
class DecoderMemoryTest {

    private static final int VALUES = 2_000_000;
    private static final Limits LIMITS =
            new Binder(new MapConfigurationPropertySource()).bindOrCreate("limits", Limits.class);

    @Test
    void deltas() throws Exception {
        var ids = new DeltaBinaryPackingValuesWriterForLong(1024, 1 << 20, new HeapByteBufferAllocator());
        LongStream.range(0, VALUES).forEach(id -> ids.writeLong(id + 7));
        byte[] page = bytes(ids.getBytes());

        compare(
                7L,
                () -> stored(Type.INT64)
                        .of(Encoding.DELTA_BINARY_PACKED, Bits.wrap(page))
                        .get(),
                () -> {
                    var reader = new DeltaBinaryPackingValuesReader();
                    reader.initFromPage(VALUES, ByteBufferInputStream.wrap(ByteBuffer.wrap(page)));
                    return reader.readLong();
                });
    }

    @Test
    void aLongBitPackedRun() throws Exception {
        var bits = new byte[VALUES / Byte.SIZE];
        Arrays.fill(bits, (byte) 1);
        byte[] page =
                bytes(BytesInput.concat(BytesInput.fromUnsignedVarInt(bits.length << 1 | 1), BytesInput.from(bits)));

        compare(
                1,
                () -> new Runs(Bits.wrap(page), 1).next(),
                () -> new RunLengthBitPackingHybridDecoder(1, new ByteArrayInputStream(page)).readInt());
    }

    @Test
    void splitBytes() throws Exception {
        var page = new byte[VALUES * Double.BYTES];
        page[VALUES * (Double.BYTES - 1)] = 0x40;

        compare(
                2.0,
                () -> stored(Type.DOUBLE)
                        .of(Encoding.BYTE_STREAM_SPLIT, Bits.wrap(page))
                        .get(),
                () -> {
                    var reader = new ByteStreamSplitValuesReaderForDouble();
                    reader.initFromPage(VALUES, ByteBufferInputStream.wrap(ByteBuffer.wrap(page)));
                    return reader.readDouble();
                });
    }

    @Test
    void aLargeDictionary() throws Exception {
        var entries = new byte[VALUES * (Integer.BYTES + 1)];
        ByteBuffer page = Bits.wrap(entries);
        IntStream.range(0, VALUES).forEach(entry -> page.putInt(1).put((byte) ('a' + entry % 26)));
        LogicalValues text = LogicalValues.of(new SchemaElement("v").setType(Type.BYTE_ARRAY));

        compare(
                "b",
                () -> new PageDictionary(page, VALUES, stored(Type.BYTE_ARRAY), text, 1 << 20).cell(27),
                () -> new PlainBinaryDictionary(new DictionaryPage(
                                BytesInput.from(entries), VALUES, org.apache.parquet.column.Encoding.PLAIN))
                        .decodeToBinary(27)
                        .toStringUsingUTF8());
    }

    private static void compare(Object value, Callable<Object> ours, Callable<Object> theLibrarys) throws Exception {
        assertThat(allocatedFor(value, ours)).isLessThan(VALUES / 2);
        assertThat(allocatedFor(value, theLibrarys)).isGreaterThan((long) VALUES * Integer.BYTES);
    }

    private static long allocatedFor(Object value, Callable<Object> decoding) throws Exception {
        // The first call also loads classes, which would be counted.
        assertThat(decoding.call()).isEqualTo(value);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        decoding.call();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static StoredValues stored(Type type) {
        return new StoredValues(new SchemaElement("v").setType(type), LIMITS);
    }

    private static byte[] bytes(BytesInput content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        content.writeAllTo(bytes);
        return bytes.toByteArray();
    }
}
