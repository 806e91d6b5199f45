package dev.hindsight.input.file;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A gzip stream of one or more members, inflated. The JDK's reader will not do: it takes a stream that is cut off in a
 * later member's header for a whole one.
 */
public final class Gunzipped extends ProxyInputStream {

    /** The library holds a member's name and comment in memory, so one read may not take in more than this. */
    private static final int MAX_BYTES_PER_READ = 4 << 20;

    private final MeteredStream compressed;

    private Gunzipped(MeteredStream compressed) throws IOException {
        super(GzipCompressorInputStream.builder()
                .setInputStream(compressed)
                .setDecompressConcatenated(true)
                .get());
        this.compressed = compressed;
    }

    public static InputStream of(InputStream gzip, Limits limits) throws IOException {
        return new MeteredStream(
                new Gunzipped(new MeteredStream(gzip, MAX_BYTES_PER_READ, Refusals::badGzip)),
                limits.expandedSize().toBytes(),
                () -> Refusals.expandsTooFar(limits));
    }

    @Override
    protected void beforeRead(int length) {
        compressed.renew();
    }
}
