package dev.hindsight.history.keys;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A surrogate key, with the facts that stay with it as it passes from one version to another.
 *
 * @param issuedFrom the start that the key was first issued with, by which it resolves once it is retired
 * @param addedAt when a version first had it, or null for an imported key that none has had
 */
public record IssuedKey(
        SurrogateKey key, Tick issuedFrom, @Nullable Instant addedAt) {

    IssuedKey from(Tick start) {
        return new IssuedKey(key, start, addedAt);
    }
}
