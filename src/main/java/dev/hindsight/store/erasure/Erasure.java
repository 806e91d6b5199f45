package dev.hindsight.store.erasure;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes one member, or some of its values, from a dimension's tables, and remembers only enough to keep them out. */
public final class Erasure {

    private final DimensionTables tables;
    private final SqlFragment own;
    private final byte[] keyHash;

    public Erasure(DimensionTables tables, MemberKey member) {
        this.tables = tables;
        own = SqlFragment.member(member);
        keyHash = new KeyHashes(tables.dimensionId()).of(member);
    }

    /** Whether any table has a row of the member. */
    public boolean hasStoredRows() {
        return tables.all().stream()
                .anyMatch(table -> tables.exists(SqlFragment.format("select from %s where %s", table, own)));
    }

    /** Whether the whole member is erased already. */
    public boolean isMemberErased() {
        return count(remembered("erased_member")) > 0;
    }

    public Set<Integer> erasedColumnIds() {
        return Set.copyOf(tables.list(
                SqlFragment.format("select column_id from %s", remembered("erased_column")),
                (row, number) -> row.getInt(1)));
    }

    public long countVersions() {
        return count(SqlFragment.format("%s where %s", tables.version(), own));
    }

    public long countVersionsWithAValue(List<Cell> cells) {
        return count(SqlFragment.format(
                "%s version where %s and %s", new ShownVersions(tables).latest(), own, hasAValue(cells)));
    }

    public void eraseMember(long revision) {
        var keys = new ErasedKeys(tables);
        keys.addOfMember(keyHash, SqlFragment.format("""
                select surrogate_key, written_revision, %1$s from %2$s where %4$s
                union all
                select surrogate_key, written_revision, replaced_revision from %3$s where %4$s
                """, revision, tables.version(), tables.past(), own));
        // An imported key may have been retired from the start, and must still resolve.
        keys.addOfMember(
                keyHash,
                SqlFragment.format(
                        "select surrogate_key, retired_revision, retired_revision from %s where %s",
                        tables.retired(), own));
        tables.update(SqlFragment.of(
                "insert into hindsight.erased_member values (?, ?) on conflict do nothing",
                tables.dimensionId(),
                keyHash));
        tables.all().forEach(table -> tables.update(SqlFragment.format("delete from %s where %s", table, own)));
    }

    /** Empties the cells in the member's rows of every revision. Its journal must be without them by then, and the member folded anew. */
    public void eraseCells(List<Cell> cells) {
        String emptied = storedColumns(cells).map(column -> column + " = null").collect(Collectors.joining(", "));
        for (String table : List.of(tables.version(), tables.past(), tables.overwrites())) {
            tables.update(
                    SqlFragment.format("update %s set %s where %s and %s", table, emptied, own, hasAValue(cells)));
        }
        cells.stream()
                .map(cell -> cell.column().id())
                .distinct()
                .forEach(columnId -> tables.update(SqlFragment.of(
                        "insert into hindsight.erased_column values (?, ?, ?) on conflict do nothing",
                        tables.dimensionId(),
                        keyHash,
                        columnId)));
    }

    public void readmit() {
        for (String table : List.of("erased_member", "erased_column")) {
            tables.update(SqlFragment.format("delete from %s", remembered(table)));
        }
    }

    /** The member's rows in one of the catalog's tables of what is erased. */
    private SqlFragment remembered(String table) {
        return SqlFragment.of(
                "hindsight." + table + " where dimension_id = ? and key_hash = ?", tables.dimensionId(), keyHash);
    }

    private long count(SqlFragment rows) {
        return tables.number(SqlFragment.format("select count(*) from %s", rows));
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
