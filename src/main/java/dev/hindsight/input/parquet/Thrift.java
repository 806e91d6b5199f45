package dev.hindsight.input.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * The encoding of Parquet's metadata, with limits on what a length in it may claim. It uses the copy of Thrift that the
 * metadata's classes are built on, since the library's {@code Util} allocates up to 100 MB for a damaged length, and
 * cannot read a row group by itself.
 */
public final class Thrift {

    private static final int MAX_STRING_BYTES = 8 << 20;
    private static final int MAX_LIST_ITEMS = 1 << 20;

    private Thrift() {}

    /** Fills an empty structure. */
    public static <T extends TBase<?, ?>> T read(T structure, InputStream in) {
        try {
            structure.read(reader(in));
            return structure;
        } catch (TException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static void write(TBase<?, ?> structure, OutputStream out) {
        try {
            structure.write(new TCompactProtocol(new TIOStreamTransport(out)));
        } catch (TException e) {
            throw new UncheckedIOException(e.getCause() instanceof IOException cause ? cause : new IOException(e));
        }
    }

    public static byte[] bytesOf(TBase<?, ?> structure) {
        var bytes = new ByteArrayOutputStream();
        write(structure, bytes);
        return bytes.toByteArray();
    }

    static TProtocol reader(InputStream in) throws TException {
        return new TCompactProtocol(new TIOStreamTransport(in), MAX_STRING_BYTES, MAX_LIST_ITEMS);
    }
}
