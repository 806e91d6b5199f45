package dev.hindsight.store.erasure;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.KeyOwners;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The surrogate keys that resolve to the unknown member: those of erased members, and those that an imported table had for
 * unknown members of its own. An erased member's key comes back if the member is readmitted and imported with it.
 */
public final class ErasedKeys {

    private final DimensionTables tables;

    public ErasedKeys(DimensionTables tables) {
        this.tables = tables;
    }

    /** The condition on a row of {@code erased_version} that its key was erased at a revision, which is given as SQL. */
    public static String erasedAt(String revision) {
        return "written_revision <= %1$s and (revived_revision is null or revived_revision > %1$s)".formatted(revision);
    }

    /** @param spans a query for members and their keys, each with the revisions over which a row had it */
    void addOfMembers(SqlFragment spans, Function<MemberKey, byte @Nullable []> keyHash, long revision) {
        var rows = new CopyBuffer();
        tables.forEachNarrowRow(
                spans,
                row -> add(
                        rows,
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4),
                        keyHash.apply(new MemberKey(row.getBytes(1))),
                        revision));
        send(rows);
    }

    /** Takes keys in order, which may repeat. */
    public void addUnknownMembers(Iterator<SurrogateKey> keys, long revision) {
        var rows = new CopyBuffer();
        SurrogateKey last = null;
        while (keys.hasNext()) {
            SurrogateKey key = keys.next();
            if (!key.equals(last)) {
                add(rows, key.value(), revision, revision, null, revision);
            }
            last = key;
        }
        send(rows);
    }

    /**
     * Finds the claimed keys that were erased with another member. {@link MemberKey#LOWEST} claims for an unknown member. A
     * key with an empty hash is of one of the members in {@code erased_in_format_2}, since that format did not record whose.
     */
    public Set<SurrogateKey> ofOthers(Map<SurrogateKey, MemberKey> claims) {
        var hashes = new KeyHashes(tables.dimensionId());
        return Set.copyOf(tables.list(
                SqlFragment.format(
                        """
            select distinct surrogate_key
            from unnest(%2$s::bigint[], %3$s::bytea[]) claim (surrogate_key, claimant)
            join hindsight.erased_version using (surrogate_key)
            where dimension_id = %1$s and revived_revision is null and key_hash is distinct from claimant
              and not (key_hash is not distinct from '' and exists (
                  select from hindsight.erased_in_format_2 where dimension_id = %1$s and key_hash = claimant))
            """,
                        tables.dimensionId(),
                        SqlFragment.value(claims.keySet().stream()
                                .mapToLong(SurrogateKey::value)
                                .toArray()),
                        SqlFragment.value(claims.values().stream()
                                .map(member -> member.equals(MemberKey.LOWEST) ? null : hashes.of(member))
                                .toArray(byte[][]::new))),
                (row, number) -> new SurrogateKey(row.getLong(1))));
    }

    public boolean isEmpty() {
        return !tables.exists(SqlFragment.format(
                "select from hindsight.erased_version where dimension_id = %s", tables.dimensionId()));
    }

    /** Ends the erasure of those of an import's keys that it has just given back to readmitted members. */
    public void revive(List<SurrogateKey> imported, long revision) {
        List<SurrogateKey> ofReadmitted = tables.list(
                SqlFragment.format("""
                        select distinct surrogate_key from hindsight.erased_version version
                        where dimension_id = %1$s and %2$s and key_hash is not null and revived_revision is null
                          and not exists (select from hindsight.erased_member member
                                          where member.dimension_id = %1$s and member.key_hash = version.key_hash)
                        """, tables.dimensionId(), SqlFragment.surrogateKeys(imported)),
                (row, number) -> new SurrogateKey(row.getLong(1)));
        if (!ofReadmitted.isEmpty()) {
            tables.update(SqlFragment.format(
                    """
                    update hindsight.erased_version set revived_revision = %s
                    where dimension_id = %s and %s and revived_revision is null
                    """,
                    revision,
                    tables.dimensionId(),
                    SqlFragment.surrogateKeys(
                            new KeyOwners(tables).of(ofReadmitted).keySet())));
        }
    }

    /** Removes the dimension's erased keys, and the hashes of their members, along with its tables. */
    public void drop() {
        Stream.of("erased_version", "erased_member")
                .forEach(table -> tables.update(SqlFragment.format(
                        "delete from hindsight.%s where dimension_id = %s", table, tables.dimensionId())));
    }

    private void add(CopyBuffer rows, long key, long written, long replaced, byte @Nullable [] keyHash, long revision) {
        rows.row(6)
                .bigint(tables.dimensionId())
                .bigint(key)
                .bigint(written)
                .bigint(replaced)
                .bigint(revision);
        if (keyHash == null) {
            rows.value(null);
        } else {
            rows.bytes(keyHash);
        }
        if (rows.isFull()) {
            send(rows);
        }
    }

    private void send(CopyBuffer rows) {
        rows.copyTo(
                tables.jdbc(),
                "hindsight.erased_version (dimension_id, surrogate_key, written_revision, replaced_revision, erased_revision, key_hash)");
    }
}
