package dev.hindsight.delivery.iceberg;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.model.problem.ErrorCode;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.Types;

/** A table that Hindsight made for one target, and what it has recorded in that table's properties. */
record OwnTable(TableOperations operations) {

    private static final String TARGET = "hindsight.target";
    private static final String NAME = "hindsight.table";
    private static final String BOOKMARK = "hindsight.bookmark";

    /** The location in which no other table had files, so that all that this one does not need may be deleted. */
    private static final String CLAIMED_LOCATION = "hindsight.location";

    /** Before compression. */
    private static final long FILE_BYTES = 384 << 20;

    /** Refuses a table that is another's. */
    static Optional<OwnTable> find(Catalog catalog, TableIdentifier name, String identity) {
        // For a missing table that is named like mart.history, the library would look for the history of a table mart.
        if (MetadataTableType.from(name.name()) != null && !catalog.tableExists(name)) {
            return Optional.empty();
        }
        Table table;
        try {
            table = catalog.loadTable(name);
        } catch (NoSuchTableException | NoSuchNamespaceException absent) {
            return Optional.empty();
        }
        if (!(table instanceof HasTableOperations found)
                || !markOf(identity).equals(table.properties().get(TARGET))) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "Table " + name
                            + " exists, and Hindsight did not make it for this target and relation, so it is left alone. Give the target another table, or drop that one.");
        }
        if (found.operations() instanceof FolderTable inFolder) {
            inFolder.requireInPlace();
            inFolder.hint();
        } else if (!name.toString().equals(table.properties().get(NAME))) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    "Table " + name
                            + " was renamed, and a new table of its old name could get its location, so it is left alone. Give the target another table, or drop that one.");
        }
        return Optional.of(new OwnTable(found.operations()));
    }

    /** The table is made empty, and before any file is written, so that whatever a kill leaves is in a table that is known as ours. */
    static OwnTable create(Catalog catalog, TableIdentifier name, String identity, TableShape shape) {
        if (catalog instanceof SupportsNamespaces namespaces && !namespaces.namespaceExists(name.namespace())) {
            createWithParents(namespaces, name.namespace());
        }
        Table table = catalog.buildTable(name, shape.schema())
                .withSortOrder(shape.order())
                .withProperty(TARGET, markOf(identity))
                .withProperty(NAME, name.toString())
                .withProperty(TableProperties.FORMAT_VERSION, "2")
                .withProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(FILE_BYTES))
                .create();
        return new OwnTable(((HasTableOperations) table).operations());
    }

    TableMetadata metadata() {
        return operations.current();
    }

    TableFiles files() {
        return (TableFiles) operations.io();
    }

    boolean hasClaimedItsLocation() {
        return metadata().location().equals(metadata().property(CLAIMED_LOCATION, ""));
    }

    /** A catalog may give a new table the location that a renamed or dropped one still has. This one then moves to a folder below it. */
    void claim(boolean isShared) {
        TableMetadata base = metadata();
        String location = isShared ? base.location() + "/" + base.uuid() : base.location();
        operations.commit(
                base,
                TableMetadata.buildFrom(base)
                        .setLocation(location)
                        .setProperties(Map.of(CLAIMED_LOCATION, location))
                        .build());
    }

    /** The properties by which a table remembers its bookmark. The fingerprint there is its snapshot's id. */
    static Map<String, String> recording(Bookmark bookmark) {
        return Map.of(BOOKMARK, StoredJson.write(bookmark));
    }

    Optional<Bookmark> lastRecord() {
        return Optional.ofNullable(metadata().properties().get(BOOKMARK))
                .map(json -> StoredJson.read(json, Bookmark.class));
    }

    Optional<Snapshot> lastSnapshot() {
        return lastRecord().map(record -> metadata().snapshot(Long.parseLong(record.fingerprint())));
    }

    /** The last record, unless others have since changed the table's rows or columns. A compaction changes neither. */
    Optional<Bookmark> bookmark() {
        Set<String> names = metadata().schema().columns().stream()
                .map(Types.NestedField::name)
                .collect(Collectors.toSet());
        return lastRecord()
                .filter(record -> names.equals(Set.copyOf(record.columnNames().values()))
                        && showsRowsOf(Long.parseLong(record.fingerprint())));
    }

    private boolean showsRowsOf(long snapshotId) {
        Snapshot snapshot = metadata().currentSnapshot();
        while (snapshot != null && DataOperations.REPLACE.equals(snapshot.operation()) && snapshot.parentId() != null) {
            if (snapshot.parentId() == snapshotId) {
                return true;
            }
            snapshot = metadata().snapshot(snapshot.parentId());
        }
        return snapshot != null && snapshot.snapshotId() == snapshotId;
    }

    private static void createWithParents(SupportsNamespaces catalog, Namespace namespace) {
        Namespace parent = Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1));
        if (!parent.isEmpty() && !catalog.namespaceExists(parent)) {
            createWithParents(catalog, parent);
        }
        try {
            catalog.createNamespace(namespace);
        } catch (AlreadyExistsException meanwhile) {
            // Another target's first run has made it.
        }
    }

    private static String markOf(String identity) {
        return DigestUtils.sha256Hex(identity);
    }
}
