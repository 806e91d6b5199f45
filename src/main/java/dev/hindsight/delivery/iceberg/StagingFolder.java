package dev.hindsight.delivery.iceberg;

import dev.hindsight.platform.Closing;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.springframework.util.FileSystemUtils;

/** Where the library keeps a file's parts on their way to S3. They hold rows, so those that a killed service left must go too. */
record StagingFolder(File folder) implements Closing.Resource {

    private static final String PREFIX = "hindsight-s3-";

    /** A folder that is in use changes with each part. */
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    static StagingFolder create() {
        try {
            File folder = Files.createTempDirectory(PREFIX).toFile();
            long cutoff = folder.lastModified() - ABANDONED_AFTER.toMillis();
            try (DirectoryStream<Path> all =
                    Files.newDirectoryStream(folder.toPath().getParent(), PREFIX + "*")) {
                for (Path other : all) {
                    if (other.toFile().lastModified() < cutoff) {
                        FileSystemUtils.deleteRecursively(other.toFile());
                    }
                }
            }
            return new StagingFolder(folder);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        FileSystemUtils.deleteRecursively(folder);
    }
}
