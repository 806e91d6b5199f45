package dev.hindsight.input.file;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.TemporaryFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.io.input.ChecksumInputStream;

/** A zip, or the zip that a workbook is. Its entries are read within the limits, and checked against their checksums. */
public final class ZipArchive implements Closeable {

    /** Other methods of compression ask for as much memory as the file tells them to. */
    private static final Set<Integer> METHODS =
            Set.of(ZipMethod.STORED.getCode(), ZipMethod.DEFLATED.getCode(), ZipMethod.ENHANCED_DEFLATED.getCode());

    private final ZipFile zip;
    private final Limits limits;

    /** Closing the archive leaves the spool open. */
    public ZipArchive(TemporaryFile spool, Limits limits) throws IOException {
        var channel = new SpoolChannel(spool);
        this.zip = ZipFile.builder()
                .setSeekableByteChannel(channel)
                .setIgnoreLocalFileHeader(true)
                .get();
        this.limits = limits;
        channel.directoryIsRead();
    }

    public List<ZipArchiveEntry> entries() {
        return Collections.list(zip.getEntries());
    }

    /** An entry that is longer than it says is refused as {@code damaged}. */
    public InputStream open(ZipArchiveEntry entry, Supplier<Problem> damaged) throws IOException {
        if (entry.getSize() > limits.expandedSize().toBytes()) {
            throw Refusals.expandsTooFar(limits);
        } else if (!METHODS.contains(entry.getMethod())) {
            throw new IOException("Not a usual method of compression");
        }
        InputStream bytes = ChecksumInputStream.builder()
                .setInputStream(zip.getInputStream(entry))
                .setChecksum(new CRC32())
                .setExpectedChecksumValue(entry.getCrc())
                .setCountThreshold(entry.getSize())
                .get();
        return new MeteredStream(bytes, entry.getSize(), damaged);
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
