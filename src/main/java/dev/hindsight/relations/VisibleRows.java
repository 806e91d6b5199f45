package dev.hindsight.relations;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.erasure.ErasedKeys;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.StoredVersions;
import dev.hindsight.store.version.VersionsAndPast;
import java.util.List;

/**
 * The stored rows that a dimension's views show, each as something to select from.
 *
 * @param versions has every column of the version table
 * @param retiredKeys has every column of the table of retired keys, and leaves out the keys that came back
 * @param erasedKeys a query for the keys of erased members
 */
record VisibleRows(long dimensionId, String versions, String retiredKeys, String erasedKeys) {

    static VisibleRows of(DimensionTables tables, Definition definition) {
        return tables.sharding().isSharded() ? atPublishedRevision(tables, definition) : committed(tables, definition);
    }

    /** The rows of a revision, which is given as SQL. */
    static VisibleRows at(String revision, DimensionTables tables, Definition definition) {
        return new VisibleRows(
                tables.dimensionId(),
                versionsAt(revision, tables, definition),
                retiredAt(revision, tables),
                erased(tables, ErasedKeys.erasedAt(revision)));
    }

    private static String erased(DimensionTables tables, String condition) {
        return "select surrogate_key from hindsight.erased_version where dimension_id = %d and %s"
                .formatted(tables.dimensionId(), condition);
    }

    /** On one server, a query's snapshot already holds one whole revision. */
    private static VisibleRows committed(DimensionTables tables, Definition definition) {
        return new VisibleRows(
                tables.dimensionId(),
                new ShownVersions(tables, definition).latestForAnyQuery(),
                "(select * from " + tables.retired() + " where revived_revision is null)",
                erased(tables, "revived_revision is null"));
    }

    /**
     * Citus reads each shard at a moment of its own, so the rows are picked by revision. That revision is in a table of
     * the coordinator, which also keeps the views there. Citus would otherwise copy them to its workers, and then fail
     * to change one whose function a user's view calls.
     */
    private static VisibleRows atPublishedRevision(DimensionTables tables, Definition definition) {
        String revision = PublishedRevisions.subquery(tables.dimensionId());
        return new VisibleRows(
                tables.dimensionId(),
                versionsAt(revision, tables, definition),
                retiredAt(revision, tables),
                // An erasure removes versions from every revision at once, so its keys cannot wait to be published.
                erased(tables, "(revived_revision is null or revived_revision > " + revision + ")"));
    }

    private static String versionsAt(String revision, DimensionTables tables, Definition definition) {
        List<String> columns = new VersionLayout(definition).storedColumns();
        String stored = tables.sharding().isSharded()
                ? new VersionsAndPast(tables).at(revision, columns)
                : new StoredVersions(tables, columns).at(revision);
        return new ShownVersions(tables, definition).forAnyQueryAt(revision, stored, columns);
    }

    private static String retiredAt(String revision, DimensionTables tables) {
        return """
                (select * from %1$s
                 where retired_revision <= %2$s and coalesce(revived_revision, %3$d) > %2$s)
                """.formatted(tables.retired(), revision, Long.MAX_VALUE);
    }
}
