package dev.hindsight.input.file;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.platform.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.input.BOMInputStream;

/** An upload's bytes, and the ways to read them from the start. */
public record FileContent(
        TemporaryFile spool, FileMedia media, Limits limits, Shortcuts shortcuts, Authorship authorship) {

    private static final int BUFFER = 64 * 1024;

    /** Keeps a file on disk. Text stays gzipped, so that a row past the limits is refused before the rest is inflated. */
    public static FileContent of(InputStream bytes, FileMedia media, Limits limits, Shortcuts shortcuts)
            throws IOException {
        var sent = new FileContent(TemporaryFile.of(bytes), media, limits, shortcuts, Authorship.SOURCE);
        if (!media.gzip() || media.isJson() || media.isCsv()) {
            return sent;
        }
        try (InputStream inflated = sent.bytes()) {
            return of(inflated, media.withGzip(false), limits, shortcuts);
        } catch (IOException e) {
            throw Refusals.badGzip();
        } finally {
            sent.spool().close();
        }
    }

    public FileContent by(Authorship author) {
        return new FileContent(spool, media, limits, shortcuts, author);
    }

    /** The file itself, with any gzip undone. */
    public InputStream bytes() {
        try {
            return new BufferedInputStream(
                    media.gzip() ? Gunzipped.of(spool.stream(), limits) : spool.stream(), BUFFER);
        } catch (IOException e) {
            throw unreadable(e, 0);
        }
    }

    public Reader text(InputStream bytes) throws IOException {
        return text(bytes, media.charset());
    }

    /** Fails on bytes that are not of the charset, which the CSV library's own reader of BOMs would replace. */
    public static Reader text(InputStream bytes, Charset stated) throws IOException {
        BOMInputStream marked = marked(bytes);
        return new InputStreamReader(marked, charsetOf(marked, stated).newDecoder());
    }

    /** The charset that the byte order mark names, or else the one that the sender stated. */
    public Charset charset() {
        try (BOMInputStream marked = marked(bytes())) {
            return charsetOf(marked, media.charset());
        } catch (IOException e) {
            throw unreadable(e, 0);
        }
    }

    private static BOMInputStream marked(InputStream bytes) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
                .get();
    }

    private static Charset charsetOf(BOMInputStream marked, Charset stated) throws IOException {
        return marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : stated;
    }

    /** Decoding runs ahead of parsing, so the rows read so far only tell roughly where the fault is. */
    public Problem unreadable(IOException failure, long rowsRead) {
        if (failure instanceof CharacterCodingException) {
            return ErrorCode.MALFORMED_BODY.problem(
                    "The body is not " + media.charset() + " text"
                            + (rowsRead == 0 ? "" : ", shortly after row " + rowsRead)
                            + ". Save it as UTF-8, or state its charset, as in 'Content-Type: text/csv; charset=windows-1252'."
                            + " A workbook or a Parquet file needs its own Content-Type, and gzip needs 'Content-Encoding: gzip'.");
        }
        return Refusals.badGzip();
    }
}
