package dev.hindsight.store.erasure;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.KeyOwners;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The surrogate keys that resolve to the unknown member: those of erased members, and those that an imported table had for
 * unknown members of its own. An erased member's key comes back if the member is readmitted and imported with it.
 */
public final class ErasedKeys {

    private static final int KEYS_AT_ONCE = 5000;

    /** The owner of a key that stored format 2 erased. It is one of the members that were erased then. */
    private static final byte[] NOT_RECORDED = {};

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
        Map<SurrogateKey, byte @Nullable []> owners = new HashMap<>();
        tables.forEachNarrowRow(
                SqlFragment.format("""
                        select surrogate_key, key_hash from hindsight.erased_version
                        where dimension_id = %s and surrogate_key = any (%s) and revived_revision is null
                        """, tables.dimensionId(), numbers(claims.keySet())),
                row -> owners.put(new SurrogateKey(row.getLong(1)), row.getBytes(2)));
        owners.entrySet().removeIf(owner -> {
            MemberKey claimant = Objects.requireNonNull(claims.get(owner.getKey()));
            byte[] hash = claimant.equals(MemberKey.LOWEST) ? null : hashes.of(claimant);
            return Arrays.equals(owner.getValue(), hash)
                    || (Arrays.equals(owner.getValue(), NOT_RECORDED) && wasErasedInFormat2(hash));
        });
        return owners.keySet();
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

    private boolean wasErasedInFormat2(byte @Nullable [] keyHash) {
        return !tables.list(
                        SqlFragment.of(
                                "select from hindsight.erased_in_format_2 where dimension_id = ? and key_hash = ?",
                                tables.dimensionId(),
                                keyHash),
                        (row, number) -> true)
                .isEmpty();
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
