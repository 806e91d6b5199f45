package dev.hindsight.store.erasure;

import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.KeyOwners;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The surrogate keys that resolve to the unknown member: those of erased members, and those that an imported table had for
 * unknown members of its own. An erased member's key comes back if the member is readmitted and imported with it.
 */
public final class ErasedKeys {

    private static final int KEYS_AT_ONCE = 5000;

    private final DimensionTables tables;

    public ErasedKeys(DimensionTables tables) {
        this.tables = tables;
    }

    /** The condition on a row of {@code erased_version} that its key was erased at a revision, which is given as SQL. */
    public static String erasedAt(String revision) {
        return "written_revision <= %1$s and (revived_revision is null or revived_revision > %1$s)".formatted(revision);
    }

    /** Takes a query for a member's keys, each with the revisions over which a row had it. */
    void addOfMember(byte[] keyHash, SqlFragment spans) {
        List<Object[]> waiting = new ArrayList<>();
        tables.forEachNarrowRow(spans, row -> {
            waiting.add(new Object[] {tables.dimensionId(), row.getLong(1), row.getLong(2), row.getLong(3), keyHash});
            if (waiting.size() == KEYS_AT_ONCE) {
                insert(waiting);
            }
        });
        insert(waiting);
    }

    public void addUnknownMembers(Iterator<SurrogateKey> keys, long revision) {
        List<Object[]> waiting = new ArrayList<>();
        while (keys.hasNext()) {
            waiting.add(new Object[] {tables.dimensionId(), keys.next().value(), revision, revision, null});
            if (waiting.size() == KEYS_AT_ONCE || !keys.hasNext()) {
                insert(waiting);
            }
        }
    }

    /** Of the keys that these members claim, those that were another's. {@link MemberKey#LOWEST} is an unknown member. */
    public Set<SurrogateKey> ofOthers(Map<SurrogateKey, MemberKey> claims) {
        var hashes = new KeyHashes(tables.dimensionId());
        Set<SurrogateKey> others = new HashSet<>();
        tables.forEachNarrowRow(SqlFragment.format("""
                        select surrogate_key, key_hash from hindsight.erased_version
                        where dimension_id = %s and surrogate_key = any (%s) and revived_revision is null
                        """, tables.dimensionId(), numbers(claims.keySet())), row -> {
            var key = new SurrogateKey(row.getLong(1));
            MemberKey claimant = Objects.requireNonNull(claims.get(key));
            if (!Arrays.equals(row.getBytes(2), claimant.equals(MemberKey.LOWEST) ? null : hashes.of(claimant))) {
                others.add(key);
            }
        });
        return others;
    }

    /** Ends the erasure of the keys that an import has just given back to readmitted members. */
    public void reviveImported(long revision) {
        List<SurrogateKey> ofReadmitted = tables.list(
                SqlFragment.format("""
                        select distinct surrogate_key from hindsight.erased_version version
                        where dimension_id = %1$s and key_hash is not null and revived_revision is null
                          and not exists (select from hindsight.erased_member member
                                          where member.dimension_id = %1$s and member.key_hash = version.key_hash)
                        """, tables.dimensionId()), (row, number) -> new SurrogateKey(row.getLong(1)));
        if (!ofReadmitted.isEmpty()) {
            tables.update(SqlFragment.format(
                    """
                    update hindsight.erased_version set revived_revision = %s
                    where dimension_id = %s and surrogate_key = any (%s) and revived_revision is null
                    """,
                    revision,
                    tables.dimensionId(),
                    numbers(new KeyOwners(tables).of(ofReadmitted).keySet())));
        }
    }

    private void insert(List<Object[]> rows) {
        tables.jdbc()
                .batchUpdate(
                        "insert into hindsight.erased_version values (?, ?, ?, ?, ?) on conflict do nothing", rows);
        rows.clear();
    }

    private static SqlFragment numbers(Collection<SurrogateKey> keys) {
        return SqlFragment.array(keys.stream().map(SurrogateKey::value).toList());
    }
}
