package dev.hindsight.input.upload;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.Gunzipped;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.fileupload.FileItemIterator;
import org.apache.commons.fileupload.FileItemStream;
import org.apache.commons.fileupload.FileUpload;
import org.apache.commons.fileupload.FileUploadException;
import org.apache.commons.fileupload.InvalidFileNameException;
import org.apache.commons.fileupload.RequestContext;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.springframework.http.HttpHeaders;

/**
 * The file of a form, streamed. The servlet API would first copy it to a named file of its own, which a killed
 * process leaves behind.
 */
final class FormFile {

    record File(InputStream content, FileMedia media) {}

    private static final String PART = "file";
    private static final int MAX_PART_HEADERS = 8192;

    private final InputStream form;
    private final FileItemIterator parts;
    private final boolean fileIsGzip;

    /** Senders put {@code Content-Encoding} on the request both for a compressed form and for a compressed file. */
    FormFile(String contentType, InputStream request, boolean gzip, Limits limits) throws IOException {
        var body = new BufferedInputStream(request);
        body.mark(1);
        boolean formIsGzip = gzip && body.read() == 0x1F;
        body.reset();
        var parser = new FileUpload();
        parser.setPartHeaderSizeMax(MAX_PART_HEADERS);
        this.form = formIsGzip ? Gunzipped.of(body, limits) : body;
        this.parts = parsing(() -> parser.getItemIterator(new Form(contentType, CloseShieldInputStream.wrap(form))));
        this.fileIsGzip = gzip && !formIsGzip;
    }

    /** A part that comes before the file. */
    InputStream leadingPart(String name) throws IOException {
        FileItemStream part = hasMoreParts() ? parsing(parts::next) : null;
        if (part == null || !name.equals(part.getFieldName())) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "The form must start with the part '%1$s', as in curl -F %1$s=@%1$s.json -F file=@data.csv."
                            .formatted(name));
        }
        return part.openStream();
    }

    File file() throws IOException {
        if (!hasMoreParts()) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "The form is empty. Send a part named 'file', as in curl -F file=@data.csv.");
        }
        FileItemStream file = parsing(parts::next);
        if (!PART.equals(file.getFieldName())) {
            throw unexpected(file);
        }
        boolean gzip = fileIsGzip || FileMedia.isGzip(file.getHeaders().getHeader(HttpHeaders.CONTENT_ENCODING));
        try {
            FileMedia media = FileMedia.ofFile(file.getContentType(), file.getName());
            return new File(file.openStream(), gzip ? media.withGzip(true) : media);
        } catch (InvalidFileNameException e) {
            throw ErrorCode.MALFORMED_BODY.problem("The file's name holds a NUL character. Rename it.");
        }
    }

    boolean hasMoreParts() throws IOException {
        return parsing(parts::hasNext);
    }

    /** A second file, or a {@code mode=full} that was sent as a field, must not pass unnoticed. */
    void requireEnd() throws IOException {
        if (hasMoreParts()) {
            throw unexpected(parsing(parts::next));
        }
        // The parser stops at the last boundary, and gzip's checksum comes after it.
        IOUtils.consume(form);
    }

    private interface ParserCall<T> {
        T call() throws IOException, FileUploadException;
    }

    private static <T> T parsing(ParserCall<T> step) throws IOException {
        try {
            return step.call();
        } catch (FileUploadException malformed) {
            throw new IOException(malformed);
        }
    }

    private static Problem unexpected(FileItemStream part) {
        return ErrorCode.INVALID_PARAMETER.problem("The form has the part " + Excerpt.quoted(part.getFieldName())
                + ". Send just one part, named 'file', and put any parameters in the URL.");
    }

    private record Form(String contentType, InputStream body) implements RequestContext {

        @Override
        public String getContentType() {
            return contentType;
        }

        @Override
        public InputStream getInputStream() {
            return body;
        }

        @Override
        public String getCharacterEncoding() {
            return "UTF-8";
        }

        @Override
        @SuppressWarnings("deprecation") // The interface still asks for it.
        public int getContentLength() {
            return -1;
        }
    }
}
