package dev.hindsight.delivery.iceberg;

import dev.hindsight.delivery.destination.Destination;
import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.RelationRows;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/** A target's Iceberg table. A run that has anything to write writes all rows anew, so that the table has no delete files. */
final class IcebergDestination implements Destination {

    private final IcebergConnection connection;
    private final TableIdentifier name;
    private final IcebergRun run;
    private final RunLock lock;
    private final SnapshotFiles snapshotFiles;
    private final Clock clock;
    private Optional<OwnTable> table;

    /** The table as it will be with the new snapshot. */
    private @Nullable TableMetadata staged;

    /** Whether a commit may name the files that this run wrote. If not, they are deleted on closing. */
    private boolean mayBeCommitted;

    IcebergDestination(
            IcebergConnection connection,
            TableIdentifier name,
            IcebergRun run,
            RunLock lock,
            SnapshotFiles snapshotFiles,
            Clock clock) {
        this.connection = connection;
        this.name = name;
        this.run = run;
        this.lock = lock;
        this.snapshotFiles = snapshotFiles;
        this.clock = clock;
        table = connection.call(() -> OwnTable.find(connection.catalog(), name, run.identity()));
    }

    @Override
    public Optional<Bookmark> bookmark() {
        return table.flatMap(OwnTable::bookmark);
    }

    @Override
    public Optional<Bookmark> lastRecord() {
        return table.flatMap(OwnTable::lastRecord);
    }

    @Override
    public Optional<Bookmark> writeChanges(RelationRows rows, List<FactListing> listings, Bookmark from) {
        return Optional.of(rows.areHeldAt(from) ? from : writeWhole(rows, listings));
    }

    @Override
    public Bookmark writeWhole(RelationRows rows, List<FactListing> listings) {
        if (run.dryRun()) {
            return rows.bookmark("");
        }
        try (var sorted = new SortedRows(rows)) {
            rows.readAll(sorted);
            return connection.call(() -> stage(rows, sorted));
        }
    }

    @Override
    public void commit(Bookmark bookmark) {
        connection.call(() -> {
            OwnTable own = table.orElseThrow();
            Housekeeping housekeeping = housekeeping(own);
            List<FileInfo> files = own.hasClaimedItsLocation() ? housekeeping.list() : List.of();
            TableMetadata next = TableMetadata.buildFrom(Objects.requireNonNullElse(staged, own.metadata()))
                    .removeSnapshots(housekeeping.expiredSnapshots())
                    .build();
            if (!next.changes().isEmpty()) {
                commit(own, next);
            }
            if (staged == null) {
                housekeeping.deleteAbandoned(files);
            } else {
                housekeeping.deleteUnneeded(files);
            }
            return own;
        });
    }

    @Override
    public Optional<String> metadataLocation() {
        return table.map(own -> own.metadata().metadataFileLocation());
    }

    @Override
    public void close() {
        try (lock;
                connection) {
            table.ifPresent(this::release);
        }
    }

    private void release(OwnTable own) {
        try (TableFiles files = own.files()) {
            if (!mayBeCommitted) {
                files.deleteWritten();
            }
        } catch (RuntimeException unreachable) {
            // The run's own failure is the one that is reported, and a later run deletes the files.
        }
    }

    private Bookmark stage(RelationRows rows, SortedRows sorted) {
        OwnTable own = table.orElseGet(() -> OwnTable.create(
                connection.catalog(), name, run.identity(), TableShape.of(rows, sorted, new Schema(), 0, Map.of())));
        table = Optional.of(own);
        prepareLocation(own);
        TableMetadata base = own.metadata();
        TableShape shape = TableShape.of(
                rows,
                sorted,
                base.schema(),
                base.lastColumnId(),
                lastRecord().map(Bookmark::columnNames).orElse(rows.columnNames()));
        TableMetadata.Builder reshaped = TableMetadata.buildFrom(base)
                .setCurrentSchema(
                        shape.schema(),
                        Math.max(base.lastColumnId(), shape.schema().highestFieldId()))
                .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
                .setDefaultSortOrder(shape.order());
        boolean leavesNoPast = mustLeaveNoPast(rows);
        if (leavesNoPast) {
            // A snapshot lists the files that it replaces, with their least and greatest values. One with no parent
            // lists none.
            reshaped.removeRef(SnapshotRef.MAIN_BRANCH);
        }
        TableMetadata start = reshaped.build();

        TableMetadata filled = withSnapshot(
                own,
                start,
                new DataFileWriter(own.files()).write(sorted, shape.fields(), start),
                rows.reading().revision());
        Bookmark bookmark = rows.bookmark(Long.toString(filled.currentSnapshot().snapshotId()));
        staged = TableMetadata.buildFrom(filled)
                .removeSnapshots(leavesNoPast ? base.snapshots() : List.of())
                .setProperties(OwnTable.recording(bookmark))
                .build();
        return bookmark;
    }

    /** Runs whose commits keep failing must not fill the storage, so each clears up before it writes. */
    private void prepareLocation(OwnTable own) {
        Housekeeping housekeeping = housekeeping(own);
        List<FileInfo> files = housekeeping.list();
        if (own.hasClaimedItsLocation()) {
            housekeeping.deleteAbandoned(files);
        } else {
            own.claim(!(own.operations() instanceof FolderTable)
                    && !housekeeping.unneededAmong(files).isEmpty());
        }
    }

    /** Whether older snapshots may have an erased value, or a column that the table no longer gets. */
    private boolean mustLeaveNoPast(RelationRows rows) {
        return lastRecord()
                .map(held -> !rows.columnNames()
                                .keySet()
                                .containsAll(held.columnNames().keySet())
                        || run.mayHoldLostValues().test(held))
                .orElse(true);
    }

    /** The library's transaction only writes the manifests. Its own commit would try again on top of another instance's newer revision. */
    private TableMetadata withSnapshot(OwnTable own, TableMetadata start, List<DataFile> files, long revision) {
        Transaction transaction = Transactions.replaceTableTransaction(name.toString(), own.operations(), start);
        OverwriteFiles overwrite = transaction
                .newOverwrite()
                .overwriteByRowFilter(Expressions.alwaysTrue())
                .set("hindsight.revision", Long.toString(revision));
        files.forEach(overwrite::addFile);
        overwrite.commit();
        return ((HasTableOperations) transaction.table()).operations().current();
    }

    /**
     * Unless the catalog plainly refuses a commit, it may have taken it, and the files must stay. Even a refusal may be the answer to a
     * proxy's second try, so the table is asked too.
     */
    private void commit(OwnTable own, TableMetadata next) {
        mayBeCommitted = true;
        try {
            own.operations().commit(own.metadata(), next);
        } catch (RuntimeException failure) {
            if (failure instanceof CleanableFailure) {
                mayBeCommitted = own.operations()
                                .refresh()
                                .snapshot(next.currentSnapshot().snapshotId())
                        != null;
            }
            throw failure;
        }
    }

    private Housekeeping housekeeping(OwnTable own) {
        return new Housekeeping(own, snapshotFiles, clock.instant());
    }
}
