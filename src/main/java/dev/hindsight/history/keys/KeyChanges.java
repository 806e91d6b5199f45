package dev.hindsight.history.keys;

import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a recomputation changes the list of one member's retired keys. */
public final class KeyChanges {

    private final List<IssuedKey> retiring = new ArrayList<>();
    private final List<SurrogateKey> unretiring = new ArrayList<>();

    /** @param retired the member's retired keys that the new rows have, or that are among the imported ones */
    KeyChanges(
            List<VersionRow> before,
            List<VersionRow> after,
            List<ImportedKey> imported,
            Map<SurrogateKey, IssuedKey> retired) {
        if (before.isEmpty() && imported.isEmpty() && retired.isEmpty()) {
            return;
        }
        Map<SurrogateKey, IssuedKey> withoutVersion = new LinkedHashMap<>();
        before.forEach(row -> withoutVersion.put(row.surrogateKey(), row.issuedKey()));
        imported.forEach(key -> withoutVersion.put(key.key(), new IssuedKey(key.key(), key.start(), null)));
        for (VersionRow row : after) {
            withoutVersion.remove(row.surrogateKey());
            if (retired.containsKey(row.surrogateKey())) {
                unretiring.add(row.surrogateKey());
            }
        }
        for (IssuedKey key : withoutVersion.values()) {
            IssuedKey already = retired.get(key.key());
            if (already == null) {
                retiring.add(key);
            } else if (!already.issuedFrom().equals(key.issuedFrom())) {
                unretiring.add(key.key());
                retiring.add(key);
            }
        }
    }

    /** The keys that no version has from now on. */
    public List<IssuedKey> retiring() {
        return retiring;
    }

    /** The keys whose retirement ends: a version has them again, or they were imported again with another start. */
    public List<SurrogateKey> unretiring() {
        return unretiring;
    }
}
