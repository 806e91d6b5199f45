package dev.hindsight.store.version;

import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.List;

/**
 * On Citus, a table whose two partitions are a dimension's version table and its past.
 *
 * <p>A commit moves rows from the one to the other, so a shard must read both in one statement. A {@code union} will
 * not do: depending on the query around it, Citus reads its halves at different moments, or refuses it.
 */
public final class VersionsAndPast {

    private final DimensionTables tables;

    public VersionsAndPast(DimensionTables tables) {
        this.tables = tables;
    }

    /** The version rows as they stood at a revision, which is given as SQL. */
    public String at(String revision) {
        return new StoredVersions(tables).inReplaceable(name(), revision);
    }

    /** Whether the table exists if this is Citus, and is absent otherwise. */
    public boolean isAsNeeded() {
        return exists() == tables.sharding().isSharded();
    }

    /** Makes the table, if this is Citus. */
    public void create() {
        if (!tables.sharding().isSharded()) {
            return;
        }
        if (!tables.exists(SqlFragment.of(
                "select from pg_constraint where conrelid = ?::regclass and conname = ?",
                tables.version(),
                localName() + "_current"))) {
            addPartitionBounds();
        }
        execute("create table %s (like %s) partition by range (replaced_revision)".formatted(name(), tables.past()));
        if (!tables.sharding().needsDistributing(tables.jdbc(), tables.version())) {
            tables.sharding().distribute(tables.jdbc(), name());
        }
        String attach = "alter table %s attach partition %s for values from (%s) to (%s)";
        execute(attach.formatted(name(), tables.past(), "minvalue", ShownVersions.NEVER));
        execute(attach.formatted(name(), tables.version(), ShownVersions.NEVER, "maxvalue"));
        grantToReaders(name());
    }

    public void grantToReaders(String table) {
        readers().forEach(role -> execute("grant select on %s to %s".formatted(table, role)));
    }

    /**
     * Frees the two tables for a change, since partitions cannot be altered, and makes this one anew after it.
     *
     * @param replaceViews runs while the old table still exists, as a view that is replaced in place depends on it
     */
    public void recreateAround(Runnable alterTables, Runnable replaceViews) {
        if (exists()) {
            execute("alter table %s detach partition %s".formatted(name(), tables.version()));
            execute("alter table %s detach partition %s".formatted(name(), tables.past()));
            execute("alter table %s rename to %s_old".formatted(name(), localName()));
        }
        alterTables.run();
        create();
        replaceViews.run();
        execute("drop table if exists %s_old".formatted(name()));
    }

    /** Call this once the table's partitions are dropped. */
    public void drop() {
        execute("drop table if exists %s".formatted(name()));
    }

    /** The checks spare PostgreSQL a scan of both tables each time that they are attached. */
    private void addPartitionBounds() {
        String check = "alter table %s add constraint %s_%s check (replaced_revision %s %d)";
        execute("alter table %s add column replaced_revision bigint not null default %d"
                .formatted(tables.version(), ShownVersions.NEVER));
        execute(check.formatted(tables.version(), localName(), "current", ">=", ShownVersions.NEVER));
        execute(check.formatted(tables.past(), localName(), "replaced", "<", ShownVersions.NEVER));
    }

    /** A worker runs a view's query with its reader's rights, so readers have grants on the tables themselves. */
    private List<String> readers() {
        return tables.jdbc().query("""
                select distinct case grantee when 0 then 'public' else grantee::regrole::text end
                from pg_class, aclexplode(relacl)
                where oid in (to_regclass(?), to_regclass(?)) and privilege_type = 'SELECT' and grantee <> relowner
                """, (row, number) -> row.getString(1), tables.version(), name() + "_old");
    }

    private boolean exists() {
        return tables.exists(SqlFragment.of("select where to_regclass(?) is not null", name()));
    }

    private String name() {
        return "hindsight_store." + localName();
    }

    private String localName() {
        return "d" + tables.dimensionId() + "_rows";
    }

    private void execute(String sql) {
        tables.jdbc().execute(sql);
    }
}
