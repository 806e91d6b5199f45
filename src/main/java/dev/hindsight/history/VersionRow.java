package dev.hindsight.history;

import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.Tick;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A version as it is stored, with its key.
 *
 * @param issuedFrom the start that the key was first issued with, by which it resolves once it is retired
 * @param writtenRevision since which the row has stood like this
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
