package dev.hindsight.maintenance.upgrade;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.journal.JournalWeights;
import dev.hindsight.store.schema.TableSchema;
import dev.hindsight.store.version.VersionsAndPast;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;

/** Brings a dimension's tables from stored format 1 to format 2. No row is rewritten. */
final class Format1Upgrade {

    private Format1Upgrade() {}

    static void run(Turn turn, Ledgers ledgers) {
        var relations = new Relations(turn);
        DimensionTables tables = turn.tables();
        JdbcTemplate jdbc = tables.jdbc();
        var schema = new TableSchema(tables);
        // All that format 1 stored is of the one feed that its definition now has.
        jdbc.execute("alter table " + tables.journal() + " add column feed_id integer not null default 1");
        jdbc.execute("alter table " + tables.journal() + " alter column feed_id drop default");
        // A dimension that has never been loaded gets all its indexes with its first load.
        if (turn.dimension().isPopulated()) {
            jdbc.execute(schema.indexOfRevivals());
        }
        schema.createOverwrites();
        // On a cluster the new table is sharded like the version table, and whoever may read that may read it.
        if (tables.sharding().isSharded() && !schema.needsDistributing()) {
            tables.sharding().distributeLike(jdbc, tables.overwrites(), tables.version());
            new VersionsAndPast(tables).grantToReaders(tables.overwrites());
        }
        measure(turn.dimension(), tables, ledgers);
        // Format 1's views know nothing of overwrites, so they must be gone before any load makes one. Its rows need no
        // closed_revision, since it copied every row that it closed to the past.
        relations.refreshAfter(() -> List.of(tables.version(), tables.past())
                .forEach(table -> jdbc.execute("alter table " + table + " add column closed_revision bigint")));
    }

    /** Records what the catalog must know of a dimension's rows, and format 1 did not keep. */
    private static void measure(Dimension dimension, DimensionTables tables, Ledgers ledgers) {
        tables.jdbc().execute("set local enable_seqscan = on");
        String width = widthOfVersion(tables.layout());
        dimension.noteVersionCount(tables.number(SqlFragment.format("select count(*) from %s", tables.version())));
        Map.of(
                        tables.version(),
                        width,
                        tables.past(),
                        width,
                        tables.journal(),
                        "octet_length(member_key) + octet_length(statement)")
                .forEach((table, bytes) ->
                        dimension.noteRowOf(tables.number(SqlFragment.format("select max(%s) from %s", bytes, table))));
        new JournalWeights(tables, dimension.definition(), ledgers.of(dimension))
                .heaviest()
                .ifPresent(heaviest -> dimension.noteHeaviestMember(heaviest.weight()));
    }

    /** SQL for the bytes of a stored row as a client gets it, roughly. */
    private static String widthOfVersion(VersionLayout layout) {
        return layout.definition().cells().stream()
                .filter(cell -> EnumSet.of(ColumnType.TEXT, ColumnType.JSON, ColumnType.DECIMAL)
                        .contains(cell.type()))
                .map(cell -> " + coalesce(octet_length("
                        + VersionLayout.valueOf(cell, layout.scale().zone()) + "::text), 0)")
                .collect(
                        Collectors.joining("", "octet_length(member_key) + " + 3 * Integer.BYTES * layout.width(), ""));
    }
}
