package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.ProgressBar;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** A file to send. It is streamed as a form, so that the service tells its format from its name. */
public record InputFile(Path path, Charset charset, long size, Instant modified) {

    public static InputFile at(Path path, Charset charset) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new Failure(path
                        + (attributes.isDirectory()
                                ? " is a folder. Name its files, as in " + path + "/*.csv."
                                : " is a pipe or a device, which a retry could not read again. Save it as a file."));
            }
            path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
            return new InputFile(
                    path,
                    charset,
                    attributes.size(),
                    attributes.lastModifiedTime().toInstant());
        } catch (IOException unreadable) {
            throw Failure.of(path, unreadable);
        }
    }

    public String name() {
        return String.valueOf(path.getFileName());
    }

    public String sha256() {
        try (InputStream content = open()) {
            return DigestUtils.sha256Hex(content);
        } catch (IOException unreadable) {
            throw Failure.of(path, unreadable);
        }
    }

    HttpRequest postedBy(HttpRequest.Builder request, ProgressBar progress) {
        String boundary = UUID.randomUUID().toString();
        String head = """
                --%s\r
                Content-Disposition: form-data; name="file"; filename="%s"\r
                Content-Type: application/octet-stream; charset=%s\r
                \r
                """.formatted(boundary, name().replaceAll("[^\\w. -]", "_"), charset.name());
        return request.header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(BodyPublishers.concat(
                        BodyPublishers.ofString(head),
                        content(progress),
                        BodyPublishers.ofString("\r\n--" + boundary + "--\r\n")))
                .build();
    }

    /** Its length is stated, so that a file that grows or shrinks meanwhile fails, and is not loaded in part. */
    private BodyPublisher content(ProgressBar progress) {
        requireUnchanged();
        return size == 0
                ? BodyPublishers.noBody()
                : BodyPublishers.fromPublisher(BodyPublishers.ofInputStream(() -> metered(progress)), size);
    }

    private void requireUnchanged() {
        if (!equals(at(path, charset))) {
            throw new Failure(path + " has changed since the command began. Send it once it is completely written.");
        }
    }

    private InputStream metered(ProgressBar progress) {
        return new ProxyInputStream(open()) {
            private long sent;

            @Override
            protected void afterRead(int bytes) {
                sent += Math.max(bytes, 0);
                progress.sent(sent, size);
            }
        };
    }

    private InputStream open() {
        try {
            return Files.newInputStream(path);
        } catch (IOException unreadable) {
            throw Failure.of(path, unreadable);
        }
    }
}
