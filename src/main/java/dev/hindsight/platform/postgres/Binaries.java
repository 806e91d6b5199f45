package dev.hindsight.platform.postgres;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.DigestUtils;
import org.springframework.util.FileSystemUtils;

/** Unpacks the PostgreSQL programs that the build put into the jar. */
final class Binaries {

    private Binaries() {}

    /** Makes the folder hold this jar's programs, unless it does already. */
    static void install(Path folder) throws IOException {
        Resource archive = archive();
        Path stamp;
        try (InputStream bytes = archive.getInputStream()) {
            stamp = folder.resolve("unpacked-" + DigestUtils.md5DigestAsHex(bytes));
        }
        if (Files.notExists(stamp)) {
            FileSystemUtils.deleteRecursively(folder);
            unpack(archive, folder);
            Files.createFile(stamp);
        }
    }

    private static Resource archive() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String arch = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        String platform =
                os.startsWith("windows") ? "windows-x86_64" : (os.startsWith("mac") ? "darwin-" : "linux-") + arch;
        var archive = new ClassPathResource("postgres-" + platform + ".txz");
        if (!archive.exists()) {
            throw new FailureAnalyzedException(
                    "This jar holds no PostgreSQL for " + platform + ": it was built on another platform.",
                    "Build it on this one, or set SPRING_DATASOURCE_URL to a PostgreSQL of your own.");
        }
        return archive;
    }

    private static void unpack(Resource archive, Path folder) throws IOException {
        try (var tar = new TarArchiveInputStream(
                new XZCompressorInputStream(new BufferedInputStream(archive.getInputStream())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path target = entry.resolveIn(folder);
                Files.createDirectories(entry.isDirectory() ? target : target.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(target, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.copy(folder.resolve(entry.getLinkName()), target);
                } else if (entry.isFile()) {
                    Files.copy(tar, target);
                    target.toFile().setExecutable(true, false);
                }
            }
        }
    }
}
