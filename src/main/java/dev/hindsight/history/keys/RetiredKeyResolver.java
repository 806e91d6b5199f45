package dev.hindsight.history.keys;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells where one member's surrogate keys lead once their versions are gone: to the version valid at the key's first start,
 * else the next, else the last, else the unknown member. The {@code _keys} relation says the same in SQL.
 */
public final class RetiredKeyResolver {

    private final Deque<IssuedKey> waiting;
    private final Map<SurrogateKey, SurrogateKey> resolved = new HashMap<>();
    private SurrogateKey last = SurrogateKey.UNKNOWN;

    public RetiredKeyResolver(List<IssuedKey> keys) {
        waiting = new ArrayDeque<>(keys.stream()
                .sorted(Comparator.comparing(IssuedKey::issuedFrom))
                .toList());
    }

    /** Call this for each of the member's versions, in time order. */
    public void offer(SurrogateKey version, Tick validTo) {
        while (!waiting.isEmpty() && waiting.getFirst().issuedFrom().isBefore(validTo)) {
            resolved.put(waiting.removeFirst().key(), version);
        }
        last = version;
    }

    public SurrogateKey resolve(SurrogateKey retired) {
        return resolved.getOrDefault(retired, last);
    }
}
