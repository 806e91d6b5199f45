package dev.hindsight.relations;

import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.erasure.ErasedKeys;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.StoredVersions;
import dev.hindsight.store.version.VersionsAndPast;

/**
 * The stored rows that a dimension's views show, each as something to select from.
 *
 * @param versions has every column of the version table
 * @param retiredKeys has every column of the table of retired keys, and leaves out the keys that came back
 * @param erasedKeys a query for the keys of erased members
 * @param merges has each merged member's {@code member_key} and {@code survivor_key}
 */
record VisibleRows(long dimensionId, String versions, String retiredKeys, String erasedKeys, String merges) {

    static VisibleRows of(DimensionTables tables) {
        return tables.sharding().isSharded() ? atPublishedRevision(tables) : committed(tables);
    }

    /** The rows of a revision, which is given as SQL. */
    static VisibleRows at(String revision, DimensionTables tables) {
        return new VisibleRows(
                tables.dimensionId(),
                versionsAt(revision, tables),
                retiredAt(revision, tables),
                erased(tables, ErasedKeys.erasedAt(revision)),
                Groups.at(revision, tables));
    }

    private static String erased(DimensionTables tables, String condition) {
        return "select surrogate_key from hindsight.erased_version where dimension_id = %d and %s"
                .formatted(tables.dimensionId(), condition);
    }

    /** On one server, a query's snapshot already holds one whole revision. */
    private static VisibleRows committed(DimensionTables tables) {
        return new VisibleRows(
                tables.dimensionId(),
                new ShownVersions(tables).latestForAnyQuery(),
                "(select * from " + tables.retired() + " where revived_revision is null)",
                erased(tables, "revived_revision is null"),
                Groups.at(Long.toString(ShownVersions.NEVER - 1), tables));
    }

    /**
     * Citus reads each shard at a moment of its own, so the rows are picked by revision. That revision is in a table of
     * the coordinator, which also keeps the views there. Citus would otherwise copy them to its workers, and then fail
     * to change one whose function a user's view calls.
     */
    private static VisibleRows atPublishedRevision(DimensionTables tables) {
        String revision = PublishedRevisions.subquery(tables.dimensionId());
        return new VisibleRows(
                tables.dimensionId(),
                versionsAt(revision, tables),
                retiredAt(revision, tables),
                // An erasure removes versions from every revision at once, so its keys cannot wait to be published.
                PublishedRevisions.joinedTo(
                        published -> erased(tables, "coalesce(revived_revision > " + published + ", true)"),
                        tables.dimensionId()),
                PublishedRevisions.joinedTo(published -> Groups.at(published, tables), tables.dimensionId()));
    }

    private static String versionsAt(String revision, DimensionTables tables) {
        String stored = tables.sharding().isSharded()
                ? new VersionsAndPast(tables).at(revision)
                : new StoredVersions(tables).at(revision);
        return new ShownVersions(tables)
                .forAnyQueryAt(revision, stored, tables.layout().storedColumns());
    }

    private static String retiredAt(String revision, DimensionTables tables) {
        return """
                (select * from %1$s
                 where retired_revision <= %2$s and coalesce(revived_revision, %3$d) > %2$s)
                """.formatted(tables.retired(), revision, Long.MAX_VALUE);
    }
}
