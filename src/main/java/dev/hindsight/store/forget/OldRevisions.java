package dev.hindsight.store.forget;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.version.ShownVersions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Takes what is forgotten out of the rows that only old revisions show. The members' journals and versions must be without it by then. */
public final class OldRevisions {

    private static final int MAX_CELLS_AT_A_TIME = 100_000;

    /**
     * A table with former values.
     *
     * @param rowId SQL that tells its rows apart, also on a cluster
     * @param isFormer SQL for whether the row {@code stored} may have any
     */
    private record Source(String table, String rowId, String isFormer) {}

    private record Value(MemberKey member, int columnId, long hash) {
        static Value of(MemberKey member, Column column, Object value) {
            return new Value(member, column.id(), Hashing.xxh3_64().hashCharsToLong(ColumnType.text(value)));
        }
    }

    private record Place(Source source, Cell cell, MemberKey rowId) {}

    private final DimensionTables tables;
    private final List<Source> sources;

    public OldRevisions(DimensionTables tables) {
        this.tables = tables;
        sources = List.of(
                new Source(tables.past(), "int8send(surrogate_key) || int8send(replaced_revision)", "true"),
                new Source(tables.replacedOverwrites(), "member_key || int8send(replaced_revision)", "true"),
                new Source(
                        tables.version(),
                        "int8send(surrogate_key)",
                        "exists (select from %s where member_key = stored.member_key)"
                                .formatted(tables.standingOverwrites())));
    }

    /** Removes the rows of retired keys that began before the horizon, and all that no revision from the oldest on shows. */
    public void removeRows(List<MemberKey> members, Tick horizon, long oldestRevision) {
        tables.update(
                members,
                keys -> SqlFragment.format(
                        """
                delete from %1$s past
                where member_key = any (%3$s) and (replaced_revision <= %4$s or (
                    coalesce(living_from, valid_from) < %5$s
                    and not exists (select from %2$s where member_key = past.member_key and surrogate_key = past.surrogate_key)))
                """,
                        tables.past(),
                        tables.version(),
                        keys,
                        oldestRevision,
                        SqlFragment.value(horizon, tables.scale())));
        tables.update(
                members,
                keys -> SqlFragment.format(
                        "delete from %s where member_key = any (%s) and replaced_revision <= %s",
                        tables.replacedOverwrites(), keys, oldestRevision));
    }

    /** Empties each former value of these columns that its member neither shows nor has in its journal. */
    public void emptyUnknownValues(List<MemberKey> members, List<Column> columns) {
        List<Cell> cells = tables.definition().cellsOf(columns);
        Map<Value, List<Place>> former = new HashMap<>();
        if (cells.isEmpty()) {
            return;
        }
        if (!readFormer(members, cells, former)) {
            former.clear();
            emptyUnknownValues(members.subList(0, members.size() / 2), columns);
            emptyUnknownValues(members.subList(members.size() / 2, members.size()), columns);
            return;
        }
        read(
                membersOf(former),
                cells,
                ShownVersions.ofNamedMembers(tables).latest(),
                "''::bytea",
                "true",
                (value, cell, rowId) -> {
                    former.remove(value);
                    return true;
                });
        int[] positions = tables.definition().positionsOf(columns);
        new Journal(tables, tables.definition())
                .forEach(
                        membersOf(former),
                        (member, statement) -> statement.patches().forEach(patch -> {
                            for (int place = 0; place < positions.length; place++) {
                                Object value = patch.get(positions[place]);
                                if (value != null) {
                                    former.remove(Value.of(member, columns.get(place), value));
                                }
                            }
                        }));
        empty(membersOf(former), former.values().stream().flatMap(List::stream).toList());
    }

    /** Says false if several members have too many former values to hold. */
    private boolean readFormer(List<MemberKey> members, List<Cell> cells, Map<Value, List<Place>> former) {
        var room = new AtomicLong(members.size() == 1 ? Long.MAX_VALUE : MAX_CELLS_AT_A_TIME);
        return sources.stream()
                .filter(source -> source.table().equals(tables.past())
                        || !tables.everSharedCells().isEmpty())
                .allMatch(source -> read(
                        members, cells, source.table(), source.rowId(), source.isFormer(), (value, cell, rowId) -> {
                            former.computeIfAbsent(value, any -> new ArrayList<>(1))
                                    .add(new Place(source, cell, rowId));
                            return room.decrementAndGet() > 0;
                        }));
    }

    private interface CellTaker {
        boolean take(Value value, Cell cell, MemberKey rowId);
    }

    private boolean read(
            Collection<MemberKey> members,
            List<Cell> cells,
            String rows,
            String rowId,
            String condition,
            CellTaker taker) {
        String values = cells.stream()
                .map(cell -> VersionLayout.valueOf(cell, tables.scale().zone()))
                .collect(Collectors.joining(", "));
        return tables.takeRows(
                members,
                keys -> SqlFragment.format(
                        "select member_key, %s, %s from %s stored where member_key = any (%s) and %s",
                        rowId, values, rows, keys, condition),
                row -> {
                    var member = new MemberKey(row.getBytes(1));
                    var id = new MemberKey(row.getBytes(2));
                    for (int place = 0; place < cells.size(); place++) {
                        Cell cell = cells.get(place);
                        Object value = Sql.read(row, 3 + place, cell.type());
                        if (value != null && !taker.take(Value.of(member, cell.column(), value), cell, id)) {
                            return false;
                        }
                    }
                    return true;
                });
    }

    /** Empties all of a row's forgotten cells in one statement, since each statement writes the row anew. */
    private void empty(Set<MemberKey> members, List<Place> places) {
        places.stream().collect(Collectors.groupingBy(Place::source)).forEach((source, own) -> {
            List<SqlFragment> changes = new ArrayList<>();
            own.stream()
                    .collect(Collectors.groupingBy(Place::cell))
                    .forEach((cell, ofCell) -> VersionLayout.storedColumnsOf(cell)
                            .forEach(column -> changes.add(SqlFragment.format(
                                    "%1$s = case when %2$s then null else %1$s end",
                                    column, isAmong(source, ofCell)))));
            SqlFragment assignments = changes.stream()
                    .reduce((one, other) -> SqlFragment.format("%s, %s", one, other))
                    .orElseThrow();
            tables.update(
                    members,
                    keys -> SqlFragment.format(
                            "update %s set %s where member_key = any (%s) and %s",
                            source.table(), assignments, keys, isAmong(source, own)));
        });
    }

    private static SqlFragment isAmong(Source source, List<Place> places) {
        return SqlFragment.format(
                "%s = any (%s)",
                source.rowId(),
                SqlFragment.keys(places.stream().map(Place::rowId).collect(Collectors.toSet())));
    }

    private static Set<MemberKey> membersOf(Map<Value, List<Place>> values) {
        return values.keySet().stream().map(Value::member).collect(Collectors.toSet());
    }
}
