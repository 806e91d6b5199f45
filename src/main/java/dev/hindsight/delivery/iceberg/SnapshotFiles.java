package dev.hindsight.delivery.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Finds the locations of the files that a table still needs. */
final class SnapshotFiles {

    /** A snapshot never changes, and a table may have hundreds. The entries go when memory is short. */
    private final Map<String, Set<String>> byManifestList = new ConcurrentReferenceHashMap<>();

    Set<String> neededBy(TableMetadata table, FileIO io) {
        Set<String> needed = new HashSet<>();
        Stream.of(
                        Stream.of(table.metadataFileLocation()),
                        table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file),
                        table.statisticsFiles().stream().map(StatisticsFile::path),
                        table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
                .flatMap(locations -> locations)
                .forEach(needed::add);
        for (Snapshot snapshot : table.snapshots()) {
            Set<String> own = byManifestList.get(snapshot.manifestListLocation());
            if (own == null) {
                own = read(snapshot, table, io);
                byManifestList.put(snapshot.manifestListLocation(), own);
            }
            needed.addAll(own);
        }
        return needed;
    }

    private static Set<String> read(Snapshot snapshot, TableMetadata table, FileIO io) {
        Set<String> locations = new HashSet<>(Set.of(snapshot.manifestListLocation()));
        for (ManifestFile manifest : snapshot.allManifests(io)) {
            locations.add(manifest.path());
            try (CloseableIterable<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                    ? ManifestFiles.read(manifest, io, table.specsById())
                    : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
                files.forEach(file -> locations.add(file.location()));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return locations;
    }
}
