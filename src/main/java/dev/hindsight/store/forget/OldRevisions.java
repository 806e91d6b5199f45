package dev.hindsight.store.forget;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.erasure.FormerValues;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.version.ShownVersions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes what is forgotten out of the rows that only old revisions show. The members' journals and versions must be without it by then. */
public record OldRevisions(DimensionTables tables) {

    private static final int MAX_VALUES_AT_A_TIME = 100_000;

    private record Value(MemberKey member, int columnId, long hash) {
        static Value of(MemberKey member, Column column, Object value) {
            return new Value(member, column.id(), Hashing.xxh3_64().hashCharsToLong(ColumnType.text(value)));
        }
    }

    /** Removes the rows of retired keys that began before the horizon, and all that no revision from the oldest on shows. */
    public void removeRows(List<MemberKey> members, Tick horizon, long oldestRevision) {
        // The subquery names the members too, since PostgreSQL may choose to hash all of its rows for each chunk.
        tables.update(
                members,
                keys -> SqlFragment.format(
                        """
                delete from %1$s past
                where member_key = any (%3$s) and (replaced_revision <= %4$s or (
                    coalesce(living_from, valid_from) < %5$s
                    and not exists (
                        select from %2$s
                        where member_key = any (%3$s) and member_key = past.member_key and surrogate_key = past.surrogate_key)))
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
        if (cells.isEmpty()) {
            return;
        }
        var former = new FormerValues(tables);
        Set<Value> unknown = new HashSet<>();
        boolean fit = former.takeAll(cells, members, (member, cell, value) -> {
            unknown.add(Value.of(member, cell.column(), value));
            return members.size() == 1 || unknown.size() < MAX_VALUES_AT_A_TIME;
        });
        if (!fit) {
            unknown.clear();
            emptyUnknownValues(members.subList(0, members.size() / 2), columns);
            emptyUnknownValues(members.subList(members.size() / 2, members.size()), columns);
            return;
        }
        removeShown(unknown, cells);
        removeJournaled(unknown, columns);
        former.empty(
                cells,
                membersOf(unknown),
                (member, cell, value) -> unknown.contains(Value.of(member, cell.column(), value)));
    }

    private void removeShown(Set<Value> values, List<Cell> cells) {
        String shown = cells.stream()
                .map(cell -> VersionLayout.valueOf(cell, tables.scale().zone()))
                .collect(Collectors.joining(", "));
        tables.forEachRow(
                membersOf(values),
                keys -> SqlFragment.format(
                        "select member_key, %s from %s version where member_key = any (%s)",
                        shown, ShownVersions.ofNamedMembers(tables).latest(), keys),
                row -> FormerValues.allOf(row, cells, (member, cell, value) -> {
                    values.remove(Value.of(member, cell.column(), value));
                    return true;
                }));
    }

    private void removeJournaled(Set<Value> values, List<Column> columns) {
        int[] positions = tables.definition().positionsOf(columns);
        new Journal(tables, tables.definition())
                .forEach(
                        membersOf(values),
                        (member, statement) -> statement.patches().forEach(patch -> {
                            for (int place = 0; place < positions.length; place++) {
                                Object value = patch.get(positions[place]);
                                if (value != null) {
                                    values.remove(Value.of(member, columns.get(place), value));
                                }
                            }
                        }));
    }

    private static Set<MemberKey> membersOf(Set<Value> values) {
        return values.stream().map(Value::member).collect(Collectors.toSet());
    }
}
