package dev.hindsight.history.keys;

import dev.hindsight.history.fold.Version;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A version as it is stored, with its key.
 *
 * @param issuedFrom the start that the key was first issued with, by which it resolves once it is retired
 * @param writtenRevision the revision since which the row has stood like this
 */
public record VersionRow(
        MemberKey member,
        SurrogateKey surrogateKey,
        Tick issuedFrom,
        Version version,
        Instant addedAt,
        @Nullable Instant updatedAt,
        long writtenRevision) {

    IssuedKey issuedKey() {
        return new IssuedKey(surrogateKey, issuedFrom, addedAt);
    }
}
