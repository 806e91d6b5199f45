package dev.hindsight.store.schema;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.version.ShownVersions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Creates, alters and drops a dimension's tables. */
public final class TableSchema {

    /** The stored format in which new tables are made. */
    public static final int FORMAT = 3;

    private final DimensionTables tables;

    public TableSchema(DimensionTables tables) {
        this.tables = tables;
    }

    /** Makes the tables without indexes, which are quicker to build over the first load than to maintain during it. */
    public void create() {
        String time = Sql.type(tables.scale().validityType());
        String cells = cellColumns();
        // Widest alignment first, so that no bytes go to padding. The fill factor leaves room to close a version in its
        // page.
        execute("""
                create table %1$s (
                    arrival bigint not null, batch_row bigint not null, observed_at timestamptz, feed_id integer not null,
                    member_key bytea not null, statement bytea not null);
                create table %2$s (
                    surrogate_key bigint not null, written_revision bigint not null, closed_revision bigint,
                    row_added_at timestamptz not null, row_updated_at timestamptz,
                    valid_from %5$s not null, valid_to %5$s not null, issued_from %5$s not null,
                    living_from %5$s, deleted_at %5$s,
                    version_number integer not null, member_key bytea not null, %6$s) with (fillfactor = 90);
                create table %3$s (replaced_revision bigint not null, like %2$s);
                create table %4$s (
                    surrogate_key bigint not null, retired_revision bigint not null, revived_revision bigint,
                    issued_from %5$s not null, member_key bytea not null)
                """.formatted(tables.journal(), tables.version(), tables.past(), tables.retired(), time, cells));
        Stream.of(tables.journal(), tables.version(), tables.past(), tables.retired())
                .forEach(this::giveIdentity);
        createOverwrites();
        distribute();
    }

    /** Makes the table of overwrites with its indexes, since a first load leaves it empty. */
    public void createOverwrites() {
        execute("""
                create table %1$s (
                    written_revision bigint not null, replaced_revision bigint not null, overwritten_at timestamptz not null,
                    member_key bytea not null, covered bytea not null, %4$s) partition by range (replaced_revision);
                create table %2$s partition of %1$s for values from (%5$d) to (maxvalue);
                create table %3$s partition of %1$s for values from (minvalue) to (%5$d);
                create unique index on %2$s (member_key);
                create index on %2$s (written_revision);
                create index on %3$s (member_key, %6$s);
                create index on %3$s using brin (replaced_revision) with (autosummarize = on)
                """.formatted(
                        tables.overwrites(),
                        tables.standingOverwrites(),
                        tables.replacedOverwrites(),
                        cellColumns(),
                        ShownVersions.NEVER,
                        ShownVersions.ERA));
        Stream.of(tables.standingOverwrites(), tables.replacedOverwrites()).forEach(this::giveIdentity);
    }

    /** Without a replica identity, a database that publishes all its tables would refuse every delete. */
    private void giveIdentity(String table) {
        execute("alter table " + table + " replica identity full");
    }

    private String cellColumns() {
        return tables.layout().cellTypes().entrySet().stream()
                .map(cell -> cell.getKey() + " " + Sql.type(cell.getValue()))
                .collect(Collectors.joining(", "));
    }

    /** Builds the journal's indexes, unless a first load that failed has left them. */
    public void indexJournal() {
        String name = tables.journal().substring(tables.journal().indexOf('.') + 1);
        index(tables.journal(), """
                create index if not exists %2$s_by_member on %1$s (member_key, %3$s);
                create index if not exists %2$s_by_arrival on %1$s (arrival)
                """.formatted(tables.journal(), name, Journal.NEEDED_UNTIL));
    }

    /** Builds the other tables' indexes. None covers what closing a version changes. */
    public void indexVersions() {
        String businessKey = tables.definition().keyColumns().stream()
                .map(column -> VersionLayout.columnOf(new Cell(column, Cell.Aspect.VALUE)))
                .collect(Collectors.joining(", "));
        index(tables.version(), """
                create unique index on %1$s (member_key, valid_from);
                create index on %1$s (surrogate_key);
                create index on %1$s (%4$s, valid_from);
                create index on %2$s (member_key, valid_from);
                create index on %2$s using brin (replaced_revision) with (autosummarize = on);
                create index on %3$s (member_key);
                create index on %3$s (surrogate_key);
                %5$s
                """.formatted(
                        tables.version(), tables.past(), tables.retired(), businessKey, indexOfRevivals()));
    }

    /** This does not block readers. */
    private void index(String filledTable, String indexes) {
        execute("set local maintenance_work_mem = '256MB'; %s; set local default_statistics_target = 10; analyze %s"
                .formatted(indexes, filledTable));
    }

    public String indexOfRevivals() {
        return "create index on " + tables.retired() + " (revived_revision) where revived_revision is not null";
    }

    /** Whether this definition needs other table columns than there are. */
    public boolean mustBeAlteredFor(Definition after) {
        return !tables.layout().cellTypes().equals(tables.under(after).layout().cellTypes());
    }

    public void alterFor(Definition after) {
        Definition before = tables.definition();
        // Only a dimension that has no rows yet is allowed a change that rows could not follow.
        if (before.timeScale().validityType() != after.timeScale().validityType()
                || after.columns().stream()
                        .anyMatch(column -> before.column(column.id())
                                .filter(was -> was.type() != column.type()
                                        && column.formerTypes().isEmpty())
                                .isPresent())) {
            drop();
            new TableSchema(tables.under(after)).create();
            return;
        }
        Map<String, ColumnType> old = new LinkedHashMap<>(tables.layout().cellTypes());
        Map<String, ColumnType> wanted = tables.under(after).layout().cellTypes();
        for (Cell cell : before.cells()) {
            String column = VersionLayout.columnOf(cell);
            String former = VersionLayout.formerColumnOf(cell, cell.type());
            if (wanted.containsKey(former)) {
                alterVersions("rename column " + column + " to " + former);
                old.remove(column);
                old.put(former, cell.type());
            }
        }
        List<String> steps = new ArrayList<>();
        wanted.forEach((column, type) -> {
            if (old.remove(column) == null) {
                steps.add("add column " + column + " " + Sql.type(type));
            }
        });
        old.keySet().forEach(column -> steps.add("drop column " + column));
        if (!steps.isEmpty()) {
            alterVersions(String.join(", ", steps));
        }
    }

    private void alterVersions(String change) {
        Stream.of(tables.version(), tables.past(), tables.overwrites())
                .forEach(table -> execute("alter table " + table + " " + change));
    }

    public boolean needsDistributing() {
        return tables.sharding().needsDistributing(tables.jdbc(), tables.version());
    }

    public void distribute() {
        tables.all().forEach(table -> tables.sharding().distribute(tables.jdbc(), table));
    }

    /** Keeps autovacuum off the tables until the transaction ends. Readers neither wait for this lock nor queue behind a request for it. */
    public void lockOutVacuum() {
        execute("lock table " + String.join(", ", tables.all()) + " in share update exclusive mode");
    }

    public void drop() {
        execute("drop table " + String.join(", ", tables.all()));
    }

    private void execute(String sql) {
        tables.jdbc().execute(sql);
    }
}
