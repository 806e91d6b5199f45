package dev.hindsight.delivery.iceberg;

import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Tables in a folder, laid out as Iceberg's Hadoop catalog has them, so that engines find them. It only makes and opens tables. */
final class FolderCatalog extends BaseMetastoreCatalog {

    private final Path root;

    FolderCatalog(Path root) {
        this.root = root.normalize();
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier table) {
        return new FolderTable(folderOf(table));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier table) {
        return FolderTable.locationOf(folderOf(table));
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        throw new UnsupportedOperationException();
    }

    private Path folderOf(TableIdentifier table) {
        return Path.of(root.toString(), table.namespace().levels()).resolve(table.name());
    }
}
