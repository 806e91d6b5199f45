package dev.hindsight.store.change;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rows that one statement is to change, by their surrogate keys. Only a cluster needs their members, to find their shard. */
final class RowsByKey {
    private final Map<MemberKey, List<SurrogateKey>> byMember = new LinkedHashMap<>();
    private int size;

    void add(MemberKey member, SurrogateKey key) {
        byMember.computeIfAbsent(member, any -> new ArrayList<>(2)).add(key);
        size++;
    }

    int size() {
        return size;
    }

    /** @param statement gives, for sorted keys, a statement that ends in {@code where} or {@code and} */
    void change(DimensionTables tables, Function<long[], SqlFragment> statement) {
        for (byte[][] members : tables.byShard(byMember.keySet())) {
            long[] keys = Stream.of(members)
                    .flatMap(member -> byMember.getOrDefault(new MemberKey(member), List.of()).stream())
                    .mapToLong(SurrogateKey::value)
                    .sorted()
                    .toArray();
            SqlFragment ofKeys =
                    SqlFragment.format("%s surrogate_key = any (%s)", statement.apply(keys), SqlFragment.value(keys));
            tables.update(
                    tables.sharding().isSharded()
                            ? SqlFragment.format("%s and member_key = any (%s)", ofKeys, SqlFragment.value(members))
                            : ofKeys);
        }
    }
}
