package dev.hindsight.store.revision;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.version.KeyOwners;
import java.util.Map;
import java.util.Set;

/** Conditions on version rows, for {@link VersionsAtRevision}. */
public final class VersionConditions {

    private VersionConditions() {}

    /** The rows that start or end after a time, so that the clock alone changes whether they are current. */
    public static SqlFragment startingOrEndingAfter(Tick time, TimeScale scale) {
        return SqlFragment.format(
                "(valid_from > %1$s or (valid_to > %1$s and valid_to < 'infinity'))", SqlFragment.value(time, scale));
    }

    /** The rows of some keys, with their members as {@link KeyOwners} gives them. */
    public static SqlFragment withKeys(Map<SurrogateKey, MemberKey> owners) {
        return SqlFragment.members(Set.copyOf(owners.values())).and(SqlFragment.surrogateKeys(owners.keySet()));
    }
}
