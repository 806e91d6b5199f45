package dev.hindsight.delivery.iceberg;

import dev.hindsight.model.problem.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/** The versions of a table in a folder. A commit is the move of a whole file to the next number, and a hint tells engines the last one. */
final class FolderTable extends BaseMetastoreTableOperations {

    static final String HINT = "version-hint.text";

    private static final Pattern VERSION = Pattern.compile("v(\\d{1,9})(?:\\.gz)?\\.metadata\\.json");
    private static final String UNFINISHED = ".unfinished";

    private final Path folder;
    private final Path metadata;
    private final TableFiles files = new TableFiles(Map.of());

    FolderTable(Path folder) {
        this.folder = folder;
        metadata = folder.resolve("metadata");
    }

    static String locationOf(Path path) {
        return "file://" + path;
    }

    @Override
    protected String tableName() {
        return folder.toString();
    }

    @Override
    public FileIO io() {
        return files;
    }

    @Override
    protected void doRefresh() {
        refreshFromMetadataLocation(
                lastFile().map(name -> locationOf(metadata.resolve(name))).orElse(null), 0);
    }

    /** Refuses to write a table that was moved or copied, whose metadata leads to the files in its first place. */
    void requireInPlace() {
        if (!current().location().equals(locationOf(folder))) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "The table in " + folder + " was written at " + current().location()
                            + ", and its files are named by that path. Delete it here, and the next run writes it anew.");
        }
    }

    /** Brings the hint up to date, which a kill may have left behind. */
    void hint() {
        try {
            String version = Integer.toString(versionOf(lastFile().orElseThrow()));
            Path hint = metadata.resolve(HINT);
            if (!Files.exists(hint) || !Files.readString(hint).equals(version)) {
                Files.move(Files.writeString(unfinished(), version), hint, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    protected void doCommit(@Nullable TableMetadata base, TableMetadata next) {
        Optional<String> last = lastFile();
        if (!last.equals(Optional.ofNullable(base).map(was -> TableFiles.nameOf(was.metadataFileLocation())))) {
            throw new CommitFailedException("Another writer has changed the table in %s", folder);
        }
        if (base == null
                && files.list(folder.toString()).stream()
                        .anyMatch(file -> !file.location().endsWith(UNFINISHED))) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "The folder " + folder
                            + " has files that Hindsight did not write, so it is left alone. Give the target another table, or empty that folder.");
        }
        try {
            Files.createDirectories(metadata);
            Path written = Files.writeString(unfinished(), TableMetadataParser.toJson(next));
            forceFilesSince(last.map(name -> metadata.resolve(name).toFile().lastModified())
                    .orElse(0L));
            Files.move(
                    written,
                    metadata.resolve("v" + (last.map(FolderTable::versionOf).orElse(0) + 1) + ".metadata.json"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        hint();
    }

    /** After a power cut, no version may name a file that had not reached the disk. */
    private void forceFilesSince(long millis) throws IOException {
        for (FileInfo file : files.list(folder.toString())) {
            if (file.createdAtMillis() >= millis) {
                try (FileChannel channel = FileChannel.open(Path.of(file.location()), StandardOpenOption.WRITE)) {
                    channel.force(true);
                }
            }
        }
    }

    private Path unfinished() {
        return metadata.resolve(UUID.randomUUID() + UNFINISHED);
    }

    private Optional<String> lastFile() {
        return files.list(metadata.toString()).stream()
                .map(file -> TableFiles.nameOf(file.location()))
                .filter(VERSION.asMatchPredicate())
                .max(Comparator.comparingInt(FolderTable::versionOf));
    }

    private static int versionOf(String name) {
        return Integer.parseInt(VERSION.matcher(name).replaceFirst("$1"));
    }
}
