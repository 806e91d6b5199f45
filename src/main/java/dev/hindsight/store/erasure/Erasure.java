package dev.hindsight.store.erasure;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts and empties what some members have in a dimension's tables. {@link MemberRemoval} removes them whole. */
public record Erasure(DimensionTables tables, List<MemberKey> members) {

    /** The number of versions of each member that has any. */
    public List<Long> countVersions() {
        return countByMember(tables.version(), "true");
    }

    public List<Long> countVersionsWithAValue(List<Cell> cells) {
        return countByMember(ShownVersions.ofNamedMembers(tables).latest(), hasAValue(cells));
    }

    /** Empties the cells in the members' rows of every revision. Their journals must be without them by then, and the members folded anew. */
    public void eraseCells(List<Cell> cells) {
        String emptied = storedColumns(cells).map(column -> column + " = null").collect(Collectors.joining(", "));
        for (String table : List.of(tables.version(), tables.past(), tables.overwrites())) {
            tables.update(
                    members,
                    keys -> SqlFragment.format(
                            "update %s set %s where member_key = any (%s) and %s",
                            table, emptied, keys, hasAValue(cells)));
        }
    }

    private List<Long> countByMember(String rows, String condition) {
        List<Long> counts = new ArrayList<>();
        tables.forEachRow(
                members,
                keys -> SqlFragment.format(
                        "select count(*) from %s version where member_key = any (%s) and %s group by member_key",
                        rows, keys, condition),
                row -> counts.add(row.getLong(1)));
        return counts;
    }

    private static String hasAValue(List<Cell> cells) {
        return storedColumns(cells)
                .map(column -> column + " is not null")
                .collect(Collectors.joining(" or ", "(", ")"));
    }

    private static Stream<String> storedColumns(List<Cell> cells) {
        return cells.stream().flatMap(VersionLayout::storedColumnsOf);
    }
}
