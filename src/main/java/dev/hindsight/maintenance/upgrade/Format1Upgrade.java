package dev.hindsight.maintenance.upgrade;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.schema.TableSchema;
import dev.hindsight.store.version.VersionsAndPast;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Brings a dimension's own tables from the format that they are in to today's. Flyway cannot, since there are as many
 * tables as users have declared. Each step runs in its dimension's turn, so it is done whole or not at all.
 */
public final class Format1Upgrade {

    /** The format in which new tables are made. */
    public static final int FORMAT = 3;

    /** What the catalog must know of a dimension's rows, and format 1 did not record. */
    public record Measures(long versions, long widestRow) {}

    private final DimensionTables tables;

    public Format1Upgrade(DimensionTables tables) {
        this.tables = tables;
    }

    /** All that format 1 stored is of the one feed that its definition now has. No row is rewritten. */
    public Measures fromFormat1(Definition definition) {

        tables.jdbc().execute("alter table " + tables.journal() + " add column feed_id integer not null default 1");
        tables.jdbc().execute("alter table " + tables.journal() + " alter column feed_id drop default");
        // A dimension that has never been loaded gets all its indexes with its first load.
        if (Sharding.holds(
                tables.jdbc(), "select from hindsight.dimension where populated and id = " + tables.dimensionId())) {
            tables.jdbc().execute(new TableSchema(tables).indexOfRevivals());
        }
        addOverwrites(definition);
        tables.jdbc().execute("set local enable_seqscan = on");
        String width = VersionLayout.widthSql(definition);
        return new Measures(
                number("count(*)", tables.version()),
                LongStream.of(
                                number("max(" + width + ")", tables.version()),
                                number("max(" + width + ")", tables.past()),
                                number("max(octet_length(member_key) + octet_length(statement))", tables.journal()))
                        .max()
                        .orElseThrow());
    }

    /** The rest of that step, which holds up the dimension's readers. Format 1 copied every row that it closed to the past. */
    public void addClosedRevision() {
        for (String table : List.of(tables.version(), tables.past())) {
            tables.jdbc().execute("alter table " + table + " add column closed_revision bigint");
        }
    }

    /** On a cluster it is sharded like the version table, and whoever may read that may read it. */
    private void addOverwrites(Definition definition) {
        var schema = new TableSchema(tables);
        schema.createOverwrites(definition);
        if (tables.sharding().isSharded() && !schema.needsDistributing()) {
            tables.sharding().distributeLike(tables.jdbc(), tables.overwrites(), tables.version());
            new VersionsAndPast(tables).grantToReaders(tables.overwrites());
        }
    }

    private long number(String aggregate, String table) {
        return tables.list(SqlFragment.format("select %s from %s", aggregate, table), (row, number) -> row.getLong(1))
                .get(0);
    }
}
