package dev.hindsight.maintenance.erase;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.follow.ChildSearch;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Members that erased values may have reached, each with the origins of those values. An origin is an erased member or, for all
 * that are erased from one group, its survivor.
 */
final class Reach implements Closing.Resource {

    /** Hands over pairs, of one of the given members and another that it leads to. */
    interface Links extends BiConsumer<Collection<MemberKey>, BiConsumer<MemberKey, MemberKey>> {}

    private final ExternalSorter records;
    private final Tuning tuning;

    Reach(Tuning tuning) {
        this.tuning = tuning;
        records = new ExternalSorter(tuning);
    }

    void add(MemberKey member, MemberKey origin) {
        records.add(new MemberRecord(member, origin.bytes()));
    }

    /** Adds the members of another reach, and those that they lead to. */
    void addLinked(Reach other, Links links) {
        other.forChunks(chunk -> {
            chunk.members().forEach(member -> addAll(member, chunk.originsOf(member)));
            links.accept(chunk.members(), (from, to) -> addAll(to, chunk.originsOf(from)));
        });
    }

    /** Adds the members that ever named one of the parents. */
    void addChildren(Reach parents, ChildSearch search) {
        try (var byParent = new ExternalSorter(tuning)) {
            search.addEverNamed(parents.members(), byParent);
            MemberCursor children = byParent.sorted();
            parents.forChunks(chunk -> chunk.members().forEach(parent -> {
                while (children.reaches(parent)) {
                    addAll(new MemberKey(Objects.requireNonNull(children.next(parent))), chunk.originsOf(parent));
                }
            }));
        }
    }

    MemberCursor members() {
        return records.sorted();
    }

    void forChunks(Consumer<Chunk> work) {
        for (MemberCursor all = records.sorted(); all.peek() != null; ) {
            Map<MemberKey, Set<MemberKey>> origins = new LinkedHashMap<>();
            for (MemberKey member; origins.size() < tuning.chunkMembers() && (member = all.peek()) != null; ) {
                Set<MemberKey> own = new HashSet<>();
                for (byte[] origin; (origin = all.next(member)) != null; ) {
                    own.add(new MemberKey(origin));
                }
                origins.put(member, own);
            }
            work.accept(new Chunk(origins));
        }
    }

    @Override
    public void close() {
        records.close();
    }

    private void addAll(MemberKey member, Set<MemberKey> origins) {
        origins.forEach(origin -> add(member, origin));
    }

    /** Some of the members, in key order. */
    record Chunk(Map<MemberKey, Set<MemberKey>> origins) {

        Set<MemberKey> members() {
            return origins.keySet();
        }

        Set<MemberKey> originsOf(MemberKey member) {
            return Objects.requireNonNull(origins.get(member));
        }

        /** Notes a value as one of each origin that has reached a member. */
        void addTo(ValueHashes values, MemberKey member, Object value) {
            originsOf(member).forEach(origin -> values.add(origin, value));
        }

        /** Whether the value is one of an origin that has reached the member. */
        boolean isAmong(List<ValueHashes> values, MemberKey member, Object value) {
            return originsOf(member).stream()
                    .anyMatch(origin -> values.stream().anyMatch(some -> some.contains(origin, value)));
        }
    }
}
