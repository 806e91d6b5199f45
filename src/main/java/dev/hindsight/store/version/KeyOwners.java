package dev.hindsight.store.version;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Tells to which members surrogate keys were issued. */
public final class KeyOwners {

    private final DimensionTables tables;

    public KeyOwners(DimensionTables tables) {
        this.tables = tables;
    }

    /** The member of each of these keys that has a version, or is retired. */
    public Map<SurrogateKey, MemberKey> of(Collection<SurrogateKey> keys) {

        Map<SurrogateKey, MemberKey> owners = new HashMap<>();
        tables.forEachNarrowRow(
                SqlFragment.format("""
    select surrogate_key, member_key from %1$s where %3$s
    union all
    select surrogate_key, member_key from %2$s where %3$s
    """, tables.version(), tables.retired(), SqlFragment.surrogateKeys(keys)),
                row -> owners.put(new SurrogateKey(row.getLong(1)), new MemberKey(row.getBytes(2))));
        return owners;
    }
}
