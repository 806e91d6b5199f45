package dev.hindsight.delivery.iceberg;

import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** A folder of Iceberg tables, which services know as the connection {@code folder}. */
final class TestFolder {

    static final Path ROOT = create();

    /** It runs targets only when asked, and sorts on disk. */
    static final TestService SERVICE = TestService.start(TestDatabase.fresh(), settings("1h"));

    private TestFolder() {}

    static Map<String, String> settings(String pollInterval) {
        return Map.of(
                "hindsight.connections.folder.url",
                "iceberg:" + ROOT.toUri(),
                "hindsight.connections.folder.writable",
                "true",
                "hindsight.targets.poll-interval",
                pollInterval,
                "hindsight.tuning.sort-buffer",
                "2KB");
    }

    static TestDimension dimension(String columns) {
        return TestDimension.declare(SERVICE, columns, "");
    }

    static LakeTarget target(TestDimension dimension, String relation) {
        return new LakeTarget(dimension, "folder", new FolderCatalog(ROOT), relation);
    }

    static Path folderOf(LakeTarget target) {
        return ROOT.resolve("mart").resolve(target.name().name());
    }

    private static Path create() {
        try {
            Path root = Files.createTempDirectory("hindsight lake ");
            AtExit.run(() -> FileSystemUtils.deleteRecursively(root));
            return root;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
