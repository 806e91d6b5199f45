package dev.hindsight.delivery.iceberg;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;

/**
 * Decides which of a table's snapshots and files may go. A file that the table does not need may yet be named by a commit that is on its
 * way. But each snapshot of ours replaces all rows, and so makes every commit fail that was begun before it.
 */
record Housekeeping(OwnTable table, SnapshotFiles snapshotFiles, Instant now) {

    /** How long a snapshot stays after it was replaced, for the queries that began before. */
    private static final Duration SNAPSHOT_LIFE = Duration.ofDays(1);

    /** How long a commit of ours may be on its way, after its run has failed. */
    private static final Duration OWN_COMMIT_TIME = Duration.ofHours(1);

    /** How long another engine may take to compact the table. */
    private static final Duration OTHER_COMMIT_TIME = Duration.ofDays(1);

    /** The files that lie where the table keeps its own. */
    List<FileInfo> list() {
        Stream<FileInfo> inLocation = Stream.of("/data", "/metadata")
                .flatMap(folder -> table.files().list(table.metadata().location() + folder).stream());
        return Stream.concat(inLocation, ownElsewhere()).toList();
    }

    /** A property may send files to a folder that other tables share. Of those, only the ones that this table names are its own. */
    private Stream<FileInfo> ownElsewhere() {
        return Stream.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION)
                .flatMap(property ->
                        Stream.ofNullable(table.metadata().properties().get(property)))
                .flatMap(folder -> needed().filter(location -> location.startsWith(folder)))
                .map(location -> new FileInfo(location, 0, 0));
    }

    private Stream<String> needed() {
        return snapshotFiles.neededBy(table.metadata(), table.files()).stream();
    }

    /** Files go by their names, which are unique, since engines spell a path in several ways. */
    List<FileInfo> unneededAmong(List<FileInfo> files) {
        Set<String> needed = Stream.concat(Stream.of(FolderTable.HINT), needed().map(TableFiles::nameOf))
                .collect(Collectors.toSet());
        return files.stream()
                .filter(file -> !needed.contains(TableFiles.nameOf(file.location())))
                .toList();
    }

    /** The snapshots that were replaced long enough ago. One that a tag or a branch points at stays. */
    List<Long> expiredSnapshots() {
        TableMetadata metadata = table.metadata();
        long cutoff = now.minus(SNAPSHOT_LIFE).toEpochMilli();
        long currentSince = metadata.snapshotLog().stream()
                .mapToLong(HistoryEntry::timestampMillis)
                .filter(time -> time <= cutoff)
                .max()
                .orElse(Long.MIN_VALUE);
        Set<Long> inUse = Stream.concat(
                        metadata.refs().values().stream().map(SnapshotRef::snapshotId),
                        metadata.snapshotLog().stream()
                                .filter(entry -> entry.timestampMillis() >= currentSince)
                                .map(HistoryEntry::snapshotId))
                .collect(Collectors.toSet());
        return metadata.snapshots().stream()
                .filter(snapshot -> snapshot.timestampMillis() <= cutoff)
                .map(Snapshot::snapshotId)
                .filter(id -> !inUse.contains(id))
                .toList();
    }

    /** Deletes the unneeded ones among files that were listed before a snapshot of ours was committed. */
    void deleteUnneeded(List<FileInfo> files) {
        delete(unneededAmong(files).stream());
    }

    /** Deletes the unneeded files that are older than our last snapshot, by the storage's own clock, or than any commit can take. */
    void deleteAbandoned(List<FileInfo> files) {
        Optional<String> lastWritten =
                table.lastSnapshot().map(snapshot -> TableFiles.nameOf(snapshot.manifestListLocation()));
        long lastWrite = files.stream()
                .filter(file -> lastWritten.equals(Optional.of(TableFiles.nameOf(file.location()))))
                .mapToLong(FileInfo::createdAtMillis)
                .findFirst()
                .orElse(Long.MIN_VALUE);
        delete(unneededAmong(files).stream().filter(file -> {
            boolean isOurs = TableFiles.nameOf(file.location()).startsWith(DataFileWriter.PREFIX);
            return file.createdAtMillis()
                    < Math.max(
                            lastWrite,
                            now.minus(isOurs ? OWN_COMMIT_TIME : OTHER_COMMIT_TIME)
                                    .toEpochMilli());
        }));
    }

    private void delete(Stream<FileInfo> files) {
        files.forEach(file -> table.files().deleteFile(file.location()));
    }
}
