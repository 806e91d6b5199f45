package dev.hindsight.store.erasure;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.List;

/** Writes and removes the hashes by which later loads leave out some members, or their erased values. {@link ErasedMembers} reads them. */
public final class KeptOut {

    private final DimensionTables tables;
    private final SqlFragment hashes;

    public KeptOut(DimensionTables tables, List<MemberKey> members) {
        this.tables = tables;
        hashes = new KeyHashes(tables.dimensionId()).arrayOf(members);
    }

    public void addMembers() {
        tables.update(SqlFragment.format(
                "insert into hindsight.erased_member select %s, unnest(%s::bytea[])", tables.dimensionId(), hashes));
    }

    public void addColumns(List<Column> columns) {
        tables.update(SqlFragment.format("""
                insert into hindsight.erased_column
                select %s, key_hash, column_id from unnest(%s::bytea[]) key_hash, unnest(%s::bigint[]) column_id
                on conflict do nothing
                """, tables.dimensionId(), hashes, idsOf(columns)));
    }

    /** Lets later loads have the members again. Their old surrogate keys stay theirs, for an import to bring back. */
    public void readmit() {
        delete("erased_member", SqlFragment.ALWAYS);
        delete("erased_column", SqlFragment.ALWAYS);
    }

    public void readmitColumns(List<Column> columns) {
        delete("erased_column", SqlFragment.format("column_id = any (%s)", idsOf(columns)));
    }

    /** Readmits the members, and leaves no hash of their keys from any earlier erasure. */
    public void removeHashes() {
        readmit();
        delete("erased_in_format_2", SqlFragment.ALWAYS);
        // A hash covers its dimension's id, so it needs no other condition.
        tables.update(SqlFragment.format(
                "update hindsight.erased_version set key_hash = null where key_hash = any (%s)", hashes));
    }

    private void delete(String table, SqlFragment condition) {
        tables.update(SqlFragment.format(
                "delete from hindsight.%s where dimension_id = %s and key_hash = any (%s) and %s",
                table, tables.dimensionId(), hashes, condition));
    }

    private static SqlFragment idsOf(List<Column> columns) {
        return SqlFragment.array(
                columns.stream().map(column -> (long) column.id()).toList());
    }
}
