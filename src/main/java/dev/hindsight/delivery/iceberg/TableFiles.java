package dev.hindsight.delivery.iceberg;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/** A table's files, on S3 or on a local disk. The library's own choice between kinds of storage needs Hadoop. */
final class TableFiles implements FileIO, SupportsStorageCredentials {

    private static final Pattern LOCAL = Pattern.compile("(?:file:/*)?(/.*)");
    private static final Pattern S3 = Pattern.compile("s3[an]?://.*");

    private final Map<String, String> properties;
    private final Queue<String> begun = new ConcurrentLinkedQueue<>();
    private List<StorageCredential> credentials = List.of();
    private @Nullable S3FileIO s3;
    private @Nullable StagingFolder staging;

    TableFiles(Map<String, String> properties) {
        this.properties = new HashMap<>(properties);
        // The library's defaults need the clients of other AWS services, and another HTTP client.
        this.properties.put(
                S3FileIOProperties.CLIENT_FACTORY, "org.apache.iceberg.aws.s3.DefaultS3FileIOAwsClientFactory");
        this.properties.put(HttpClientProperties.CLIENT_TYPE, HttpClientProperties.CLIENT_TYPE_URLCONNECTION);
        // An erasure must delete files, or fail.
        this.properties.put(S3FileIOProperties.DELETE_ENABLED, "true");
        // Not every S3 server understands a checksum that comes after the body.
        this.properties.putIfAbsent(S3FileIOProperties.CHUNKED_ENCODING_ENABLED, "false");
    }

    static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    @Override
    public InputFile newInputFile(String location) {
        return local(location)
                .<InputFile>map(file -> new LocalFile(location, file))
                .orElseGet(() -> s3().newInputFile(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        begun.add(location);
        return local(location)
                .<OutputFile>map(file -> new LocalFile(location, file))
                .orElseGet(() -> s3().newOutputFile(location));
    }

    @Override
    public void deleteFile(String location) {
        local(location).ifPresentOrElse(TableFiles::delete, () -> s3().deleteFile(location));
    }

    /** Deletes each file that was written through this object. */
    void deleteWritten() {
        begun.forEach(this::deleteFile);
    }

    /** The files in a folder and in those below it. */
    List<FileInfo> list(String folder) {
        List<FileInfo> files = new ArrayList<>();
        local(folder)
                .ifPresentOrElse(
                        local -> addAll(local, files),
                        () -> s3().listPrefix(folder + "/").forEach(files::add));
        // Some programs mark a folder on S3 by an empty object.
        files.removeIf(file -> file.location().endsWith("/"));
        return files;
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> handedOut) {
        credentials = handedOut;
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }

    @Override
    public synchronized void close() {
        if (staging != null) {
            staging.close();
        }
        if (s3 != null) {
            s3.close();
        }
    }

    private synchronized S3FileIO s3() {
        if (s3 == null) {
            staging = StagingFolder.create();
            properties.putIfAbsent(
                    S3FileIOProperties.STAGING_DIRECTORY, staging.folder().getPath());
            s3 = new S3FileIO();
            s3.setCredentials(credentials);
            s3.initialize(properties);
        }
        return s3;
    }

    private static Optional<File> local(String location) {
        Matcher local = LOCAL.matcher(location);
        if (!local.matches() && !S3.matcher(location).matches()) {
            throw ErrorCode.INVALID_DEFINITION.problem("The catalog keeps the table at " + Excerpt.quoted(location)
                    + ". Hindsight writes only to S3 and to local folders.");
        }
        return local.matches() ? Optional.of(new File(local.group(1))) : Optional.empty();
    }

    /** A link is not followed, since what it leads to is not the table's to delete. */
    private static void addAll(File folder, List<FileInfo> files) {
        if (folder.exists()) {
            try (Stream<Path> found = Files.find(
                    folder.toPath().toRealPath(),
                    Integer.MAX_VALUE,
                    (path, attributes) -> attributes.isRegularFile())) {
                found.map(Path::toFile)
                        .forEach(file -> files.add(new FileInfo(file.toString(), file.length(), file.lastModified())));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private static void delete(File file) {
        try {
            Files.deleteIfExists(file.toPath());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
