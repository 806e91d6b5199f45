package dev.hindsight.relations;

import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.VersionsAndPast;

/**
 * The stored rows that a dimension's views show, each as something to select from.
 *
 * @param versions has every column of the version table
 * @param retiredKeys has every column of the table of retired keys, and leaves out the keys that came back
 */
record VisibleRows(long dimensionId, String versions, String retiredKeys) {

    static VisibleRows of(DimensionTables tables) {
        return tables.sharding().isSharded() ? atPublishedRevision(tables) : committed(tables);
    }

    /** The keys of erased members. */
    String erasedKeys() {
        return "select surrogate_key from hindsight.erased_version where dimension_id = " + dimensionId;
    }

    /** On one server, a query's snapshot already holds one whole revision. */
    private static VisibleRows committed(DimensionTables tables) {
        return new VisibleRows(
                tables.dimensionId(),
                tables.version(),
                "(select * from " + tables.retired() + " where revived_revision is null)");
    }

    /**
     * Citus reads each shard at a moment of its own, so the rows are picked by revision. That revision is in a table of
     * the coordinator, which also keeps the views there. Citus would otherwise copy them to its workers, and then fail
     * to change one whose function a user's view calls.
     */
    private static VisibleRows atPublishedRevision(DimensionTables tables) {
        String revision = PublishedRevisions.subquery(tables.dimensionId());
        String retiredKeys = """
                (select * from %1$s
                 where retired_revision <= %2$s and coalesce(revived_revision, %3$d) > %2$s)
                """.formatted(tables.retired(), revision, Long.MAX_VALUE);
        return new VisibleRows(tables.dimensionId(), new VersionsAndPast(tables).at(revision), retiredKeys);
    }
}
