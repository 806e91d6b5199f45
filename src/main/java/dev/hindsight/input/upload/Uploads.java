package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Shortcuts;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.fileupload.FileUploadException;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/** Receives files. Each is kept on disk before anything is parsed, so that a slow sender holds up nobody else. */
@Component
public class Uploads {

    private final Limits limits;
    private final Shortcuts shortcuts;

    public Uploads(Limits limits, Shortcuts shortcuts) {
        this.shortcuts = shortcuts;
        this.limits = limits;
    }

    /** Takes the request's body, or the {@code file} part of its form. The caller closes the result. */
    public Upload receive(HttpServletRequest request, ReadOptions options) {
        return receive(request, options, ReadOptions.NONE);
    }

    /** The defaults apply where the request gives no option of its own, and as far as they suit the file's format. */
    public Upload receive(HttpServletRequest request, ReadOptions options, ReadOptions defaults) {
        String contentType = request.getHeader(HttpHeaders.CONTENT_TYPE);
        boolean gzip = FileMedia.isGzip(request.getHeader(HttpHeaders.CONTENT_ENCODING));
        if (request.getContentLengthLong() > limits.bodySize().toBytes()) {
            throw Refusals.bodyTooLarge(limits);
        }
        try {
            if (FileMedia.isForm(contentType)) {
                return fromForm(
                        new FormFile(contentType, metered(request.getInputStream()), gzip, limits), options, defaults);
            }
            FileMedia media = FileMedia.ofBody(contentType);
            return spool(metered(request.getInputStream()), media.withGzip(gzip), options, defaults);
        } catch (IOException e) {
            throw cutOff(e);
        }
    }

    /** As {@link #receive}, but a form may have several files. The caller closes them all. */
    public List<Upload> receiveUpTo(int maxFiles, HttpServletRequest request, ReadOptions options) {
        if (!FileMedia.isForm(request.getHeader(HttpHeaders.CONTENT_TYPE))) {
            return List.of(receive(request, options));
        }
        if (request.getContentLengthLong() > limits.bodySize().toBytes()) {
            throw Refusals.bodyTooLarge(limits);
        }
        FormFile form = openForm(request).form;
        List<Upload> files = new ArrayList<>();
        return Closing.onFailure(() -> files.forEach(Upload::close), () -> {
            try {
                do {
                    if (files.size() == maxFiles) {
                        throw ErrorCode.LIMIT_EXCEEDED.problem("Send up to " + maxFiles + " files.");
                    }
                    FormFile.File file = form.file();
                    files.add(spool(file.content(), file.media(), options, ReadOptions.NONE));
                } while (form.hasMoreParts());
                form.requireEnd();
                return files;
            } catch (IOException e) {
                throw cutOff(e);
            }
        });
    }

    /** Opens a form that has another part before its file. */
    public Form openForm(HttpServletRequest request) {
        String contentType = request.getHeader(HttpHeaders.CONTENT_TYPE);
        if (!FileMedia.isForm(contentType)) {
            throw ErrorCode.UNSUPPORTED_FORMAT.problem("Send multipart/form-data, as curl -F does.");
        }
        boolean gzip = FileMedia.isGzip(request.getHeader(HttpHeaders.CONTENT_ENCODING));
        try {
            return new Form(new FormFile(contentType, metered(request.getInputStream()), gzip, limits));
        } catch (IOException e) {
            throw cutOff(e);
        }
    }

    /** A form whose parts must be read in their order. */
    public final class Form {

        private final FormFile form;

        private Form(FormFile form) {
            this.form = form;
        }

        public InputStream part(String name) {
            try {
                return form.leadingPart(name);
            } catch (IOException e) {
                throw cutOff(e);
            }
        }

        /** The caller closes the result. */
        public Upload file(ReadOptions options, ReadOptions defaults) {
            try {
                return fromForm(form, options, defaults);
            } catch (IOException e) {
                throw cutOff(e);
            }
        }
    }

    public Upload of(InputStream content, FileMedia media, ReadOptions options) {
        try {
            return spool(metered(content), media, options, ReadOptions.NONE);
        } catch (IOException e) {
            throw cutOff(e);
        }
    }

    private Upload fromForm(FormFile form, ReadOptions options, ReadOptions defaults) throws IOException {
        FormFile.File file = form.file();
        Upload upload = spool(file.content(), file.media(), options, defaults);
        try {
            form.requireEnd();
            return upload;
        } catch (IOException | RuntimeException e) {
            upload.close();
            throw e;
        }
    }

    private Upload spool(InputStream content, FileMedia media, ReadOptions options, ReadOptions defaults)
            throws IOException {
        if (media.kind() != FileMedia.Kind.ZIP) {
            // Options that do not suit the format are refused before the body is read.
            ReadOptions resolved = FormatOptions.resolve(media, options, defaults);
            FileContent file = FileContent.of(content, media, limits, shortcuts);
            return new Upload(file, resolved, file.spool()::close);
        }
        FileContent zip = FileContent.of(content, media, limits, shortcuts);
        try {
            FileContent file = ZippedFile.in(zip, options.orElse(defaults));
            return Closing.onFailure(
                    file.spool(),
                    () -> new Upload(
                            file, FormatOptions.resolve(file.media(), options, defaults), file.spool()::close));
        } finally {
            zip.spool().close();
        }
    }

    private InputStream metered(InputStream body) {
        return new MeteredStream(body, limits.bodySize().toBytes(), () -> Refusals.bodyTooLarge(limits));
    }

    private static Problem cutOff(IOException failure) {
        return ErrorCode.MALFORMED_BODY.problem((failure.getCause() instanceof FileUploadException
                        ? "The form is cut off or damaged"
                        : "The upload was cut off before its end")
                + ", and nothing of it was kept. Send it again whole.");
    }
}
