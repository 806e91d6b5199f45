package dev.hindsight.store;

import dev.hindsight.model.Cell;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Creates, alters and drops a dimension's tables. */
public final class TableSchema {

    private final DimensionTables tables;

    public TableSchema(DimensionTables tables) {
        this.tables = tables;
    }

    /** Without indexes, which are quicker to build over the first load than to maintain during it. */
    public void create(Definition definition) {
        String time = Sql.type(definition.timeScale().validityType());
        String cells = VersionLayout.typesOf(definition).entrySet().stream()
                .map(cell -> cell.getKey() + " " + Sql.type(cell.getValue()))
                .collect(Collectors.joining(", "));
        // Widest alignment first, so that no bytes go to padding. The room left in a page lets a version be closed
        // there.
        execute("""
                create table %1$s (
                    arrival bigint not null, batch_row bigint not null, observed_at timestamptz,
                    member_key bytea not null, statement bytea not null);
                create table %2$s (
                    surrogate_key bigint not null, written_revision bigint not null,
                    row_added_at timestamptz not null, row_updated_at timestamptz,
                    valid_from %5$s not null, valid_to %5$s not null, issued_from %5$s not null,
                    living_from %5$s, deleted_at %5$s,
                    version_number integer not null, member_key bytea not null, %6$s) with (fillfactor = 90);
                create table %3$s (replaced_revision bigint not null, like %2$s);
                create table %4$s (
                    surrogate_key bigint not null, retired_revision bigint not null, revived_revision bigint,
                    issued_from %5$s not null, member_key bytea not null)
                """.formatted(tables.journal(), tables.version(), tables.past(), tables.retired(), time, cells));
        // Without an identity, a database that publishes all its tables would refuse every delete.
        tables.all().forEach(table -> execute("alter table " + table + " replica identity full"));
        distribute();
    }

    /** Readers are not blocked while these are built. None covers what closing a version changes. */
    public void index(Definition definition) {
        String businessKey = definition.keyColumns().stream()
                .map(column -> VersionLayout.columnOf(new Cell(column, Cell.Aspect.VALUE)))
                .collect(Collectors.joining(", "));
        execute("""
                set local maintenance_work_mem = '256MB';
                create index on %1$s (member_key, %6$s);
                create index on %1$s (arrival);
                create unique index on %2$s (member_key, valid_from);
                create index on %2$s (surrogate_key);
                create index on %2$s (%5$s, valid_from);
                create index on %3$s (member_key, valid_from);
                create index on %3$s using brin (replaced_revision) with (autosummarize = on);
                create index on %4$s (member_key);
                create index on %4$s (surrogate_key);
                set local default_statistics_target = 10;
                analyze %1$s;
                analyze %2$s
                """.formatted(
                        tables.journal(),
                        tables.version(),
                        tables.past(),
                        tables.retired(),
                        businessKey,
                        Journal.NEEDED_UNTIL));
    }

    /** Whether the two definitions need different table columns. */
    public static boolean differ(Definition before, Definition after) {
        return !VersionLayout.typesOf(before).equals(VersionLayout.typesOf(after));
    }

    public void alter(Definition before, Definition after) {
        // Only empty tables are allowed a change that their rows could not follow.
        if (before.timeScale().validityType() != after.timeScale().validityType()
                || after.columns().stream()
                        .anyMatch(column -> !before.column(column.id())
                                .orElse(column)
                                .type()
                                .widensTo(column.type()))) {
            drop();
            create(after);
            return;
        }
        Map<String, ColumnType> old = VersionLayout.typesOf(before);
        List<String> steps = new ArrayList<>();
        VersionLayout.typesOf(after).forEach((column, type) -> {
            ColumnType was = old.remove(column);
            if (was == null) {
                steps.add("add column " + column + " " + Sql.type(type));
            } else if (was != type) {
                steps.add("alter column %s type %s using %s"
                        .formatted(column, Sql.type(type), Sql.widen(column, was, type, after.timeZone())));
            }
        });
        old.keySet().forEach(column -> steps.add("drop column " + column));
        for (String table : steps.isEmpty() ? List.<String>of() : List.of(tables.version(), tables.past())) {
            execute("alter table " + table + " " + String.join(", ", steps));
        }
    }

    public boolean needsDistributing() {
        return tables.sharding().needsDistributing(tables.jdbc(), tables.version());
    }

    public void distribute() {
        tables.all().forEach(table -> tables.sharding().distribute(tables.jdbc(), table));
    }

    public void drop() {
        execute("drop table " + String.join(", ", tables.all()));
    }

    private void execute(String sql) {
        tables.jdbc().execute(sql);
    }
}
