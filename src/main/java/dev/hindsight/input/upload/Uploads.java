package dev.hindsight.input.upload;

import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.input.file.Spool;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import dev.hindsight.platform.Limits;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/** Receives files. Each is kept on disk before anything is parsed, so that a slow sender holds up nobody else. */
@Component
public class Uploads {

    private final Limits limits;

    public Uploads(Limits limits) {
        this.limits = limits;
    }

    /** Takes the request's body, or the {@code file} part of its form. The caller closes the result. */
    public Upload receive(HttpServletRequest request, ReadOptions options) {
        String contentType = request.getHeader(HttpHeaders.CONTENT_TYPE);
        boolean gzip = FileMedia.isGzip(request.getHeader(HttpHeaders.CONTENT_ENCODING));
        if (request.getContentLengthLong() > limits.bodySize().toBytes()) {
            throw Refusals.bodyTooLarge(limits);
        }
        try {
            if (FileMedia.isForm(contentType)) {
                return fromForm(new FormFile(contentType, metered(request.getInputStream()), gzip, limits), options);
            }
            FileMedia media = FileMedia.ofBody(contentType);
            return of(request.getInputStream(), gzip ? media.gzipped() : media, options);
        } catch (IOException e) {
            throw cutOff();
        }
    }

    public Upload of(InputStream content, FileMedia media, ReadOptions options) {
        try {
            return spool(metered(content), media, options);
        } catch (IOException e) {
            throw cutOff();
        }
    }

    private Upload fromForm(FormFile form, ReadOptions options) throws IOException {
        Upload upload = spool(form.content(), form.media(), options);
        try {
            form.requireEnd();
            return upload;
        } catch (IOException | RuntimeException e) {
            upload.close();
            throw e;
        }
    }

    private Upload spool(InputStream content, FileMedia media, ReadOptions options) throws IOException {
        check(options, media);
        return new Upload(new FileContent(Spool.of(content), media, limits), options);
    }

    private InputStream metered(InputStream body) {
        return new MeteredStream(body, limits.bodySize().toBytes(), () -> Refusals.bodyTooLarge(limits));
    }

    private static void check(ReadOptions options, FileMedia media) {
        boolean workbook = media.kind() == FileMedia.Kind.WORKBOOK;
        requireFit(options.format() == null || media.isJson(), "format=debezium", "JSON and JSON Lines");
        requireFit(options.separator() == null || !(media.isJson() || workbook), "delimiter", "CSV");
        requireFit(options.sheet() == null || workbook, "sheet", "Excel workbooks");
        options.decimalMark();
    }

    private static void requireFit(boolean fits, String option, String formats) {
        if (!fits) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    option + " is for " + formats + " only. Leave it out, or check the Content-Type.");
        }
    }

    private static Problem cutOff() {
        return ErrorCode.MALFORMED_BODY.problem(
                "The body is cut off or damaged, and nothing of it was kept. Send it again whole.");
    }
}
