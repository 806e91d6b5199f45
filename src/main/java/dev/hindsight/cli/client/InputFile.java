package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A file to send.
 *
 * @param mediaType empty where the service is to tell the format from the file's name
 */
public record InputFile(Path path, Charset charset, Optional<String> mediaType, long size, Instant modified) {

    public static InputFile at(Path path, Charset charset, Optional<String> mediaType) {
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
                    mediaType,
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

    /** The headers of the file's part in a form. */
    String partHeaders() {
        return """
                Content-Disposition: form-data; name="file"; filename="%s"\r
                Content-Type: %s; charset=%s\r
                """.formatted(
                name().replaceAll("[^\\w. -]", "_"), mediaType.orElse("application/octet-stream"), charset.name());
    }

    /** The body states its length, so that a file that grows or shrinks meanwhile fails, and is not loaded in part. */
    BodyPublisher content(LongConsumer onSent) {
        requireUnchanged();
        return size == 0
                ? BodyPublishers.noBody()
                : BodyPublishers.fromPublisher(BodyPublishers.ofInputStream(() -> metered(onSent)), size);
    }

    private void requireUnchanged() {
        if (!equals(at(path, charset, mediaType))) {
            throw new Failure(path + " has changed since the command began. Send it once it is completely written.");
        }
    }

    private InputStream metered(LongConsumer onSent) {
        return new ProxyInputStream(open()) {
            private long sent;

            @Override
            protected void afterRead(int bytes) {
                sent += Math.max(bytes, 0);
                onSent.accept(sent);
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
