package dev.hindsight.delivery.rows;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.revision.RetiredKeysAtRevision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the rows of the relation {@code keys} into those of {@code latest}, in which each key shows its survivor's latest version. */
record LatestRows(DimensionAtRevision reading, VersionPages pages, Tick now) {

    private static final int AT_A_TIME = 5000;

    /** Takes a pass over every row of {@code keys}. */
    void readAll(Consumer<RelationRows.Sink> keys, RelationRows.Sink sink) {
        inBatches(keys, owners -> putLatest(owners, sink));
    }

    /**
     * Takes a pass over the rows of {@code keys} that have changed. It puts every key of their members, of those merged into
     * them, and of those whose merges have changed since a revision. An erased key has no member, and is put as it comes.
     */
    void readChanges(Consumer<RelationRows.Sink> changedKeys, long since, RelationRows.Sink sink) {
        Groups groups = reading.groups();
        try (var affected = new ExternalSorter(reading.tuning())) {
            groups.forChangedSince(since, (member, survivor) -> affected.add(member));
            inBatches(changedKeys, owners -> {
                owners.forEach((key, member) -> {
                    if (member.equals(MemberKey.LOWEST)) {
                        sink.put(key, null);
                    } else {
                        affected.add(member);
                    }
                });
                Set<MemberKey> members = Set.copyOf(owners.values());
                groups.forMergedInto(members, (member, survivor) -> affected.add(member));
            });
            readAll(keys -> putKeysOf(affected.sorted(), keys), sink);
        }
    }

    private void putKeysOf(MemberCursor members, RelationRows.Sink sink) {
        while (members.peek() != null) {
            List<MemberKey> some = members.nextMembers(AT_A_TIME);
            pages.forMembers(SqlFragment.members(some), page -> page.forEach(row -> sink.put(row.surrogateKey(), row)));
            reading.retiredKeys().forThoseOf(some, keys -> keys.forEach(key -> sink.put(key, null)));
        }
    }

    private void putLatest(Map<SurrogateKey, MemberKey> owners, RelationRows.Sink sink) {
        Groups groups = reading.groups();
        Map<MemberKey, MemberKey> survivors = groups.survivorsOf(Set.copyOf(owners.values()));
        owners.replaceAll((key, member) -> survivors.getOrDefault(member, member));
        Map<MemberKey, SurrogateKey> latest = groups.latestOf(Set.copyOf(owners.values()), now);
        pages.putResolved(
                owners.entrySet().stream()
                        .map(owner -> new RetiredKeysAtRevision.Resolution(
                                owner.getKey(), latest.getOrDefault(owner.getValue(), SurrogateKey.UNKNOWN)))
                        .toList(),
                sink);
    }

    private void inBatches(Consumer<RelationRows.Sink> pass, Consumer<Map<SurrogateKey, MemberKey>> batches) {
        var owners = new Owners(batches);
        pass.accept(owners);
        owners.flush();
    }

    /** Hands over the keys that it is given with their members. An erased member's key, and -1, get one that has no versions. */
    private final class Owners implements RelationRows.Sink {
        private final Consumer<Map<SurrogateKey, MemberKey>> batches;
        private final Map<SurrogateKey, MemberKey> members = new HashMap<>();
        private final List<SurrogateKey> withoutRow = new ArrayList<>();

        Owners(Consumer<Map<SurrogateKey, MemberKey>> batches) {
            this.batches = batches;
        }

        @Override
        public void put(SurrogateKey key, @Nullable VersionRow row) {
            members.put(key, row == null ? MemberKey.LOWEST : row.member());
            if (row == null) {
                withoutRow.add(key);
            }
            if (members.size() == AT_A_TIME) {
                flush();
            }
        }

        @Override
        public void remove(SurrogateKey key) {
            throw new IllegalStateException("The relation keys never loses a row");
        }

        void flush() {
            if (!members.isEmpty()) {
                members.putAll(pages.owners().of(withoutRow));
                batches.accept(members);
                members.clear();
                withoutRow.clear();
            }
        }
    }
}
