package dev.hindsight.recompute.merge;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.merge.Merge;
import dev.hindsight.history.merge.MergeRow;
import dev.hindsight.history.merge.Survivors;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.follow.ForeseenVersions;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.merge.MergeRows;
import dev.hindsight.store.merge.StandingMerges;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Finds the survivors anew after some members' merges have changed, or whether they have a real version. That can affect
 * only those members and the ones that lead to them.
 */
public final class Regrouping implements Closing.Resource {

    /** So many members can lead to one, since they are all in memory at once. */
    private static final int MAX_UPSTREAM = 500_000;

    /** A member weighs little here, and each chunk of a long chain walks all that is before it. */
    private static final int TIMES_LARGER_CHUNKS = 10;

    private final Turn turn;
    private final ExternalSorter changed;
    private final int chunkMembers;

    public Regrouping(Turn turn, Tuning tuning) {
        this.turn = turn;
        changed = new ExternalSorter(tuning);
        chunkMembers = TIMES_LARGER_CHUNKS * tuning.chunkMembers();
    }

    /** A member may be added any number of times. */
    public void add(MemberKey member) {
        if (turn.dimension().hasHadMerges()) {
            changed.add(member);
        }
    }

    /** Adds every member that has been merged. */
    public void addAll() {
        new MergeRows(turn.tables()).forAllMerged(this::add);
    }

    /** Stores the survivors that differ, for the turn's revision. The members' rows and versions must be written or foreseen by then. */
    public void apply() {
        var standing = new StandingMerges(turn.tables());
        forEachChunk(differences -> standing.replace(differences.members(), differences.merges(), turn.nextRevision()));
    }

    /** Counts the added members whose stored survivor is not what their merges give, and writes nothing. */
    public long countWrong() {
        var wrong = new AtomicLong();
        forEachChunk(differences -> wrong.addAndGet(differences.members().stream()
                .filter(differences.chunk()::contains)
                .count()));
        return wrong.get();
    }

    @Override
    public void close() {
        changed.close();
    }

    /** @param members those whose stored merge is not the one in {@code merges} */
    private record Differences(Set<MemberKey> chunk, List<MemberKey> members, Map<MemberKey, Merge> merges) {}

    private void forEachChunk(Consumer<Differences> work) {
        MemberCursor members = changed.sorted();
        while (members.peek() != null) {
            compare(members.nextMembers(chunkMembers), work);
        }
    }

    private void compare(List<MemberKey> chunk, Consumer<Differences> work) {
        Optional<StandingMerges.Upstream> upstream = new StandingMerges(turn.tables()).upstreamOf(chunk, MAX_UPSTREAM);
        if (upstream.isPresent()) {
            Map<MemberKey, Merge> merges = recompute(upstream.get().members());
            work.accept(new Differences(
                    Set.copyOf(chunk),
                    upstream.get().members().stream()
                            .filter(member -> !Objects.equals(
                                    merges.get(member), upstream.get().merges().get(member)))
                            .toList(),
                    merges));
        } else if (chunk.size() > 1) {
            compare(chunk.subList(0, chunk.size() / 2), work);
            compare(chunk.subList(chunk.size() / 2, chunk.size()), work);
        } else {
            throw ErrorCode.LIMIT_EXCEEDED.problem(
                    "More than %d members are merged into %s, and their survivor would change. Take back the load that merged them."
                            .formatted(
                                    MAX_UPSTREAM,
                                    Excerpt.quoted(new KeyCodec(turn.definition()).describe(chunk.get(0)))));
        }
    }

    private Map<MemberKey, Merge> recompute(List<MemberKey> affected) {
        if (affected.isEmpty()) {
            return Map.of();
        }
        Map<MemberKey, MergeRow> rows = new MergeRows(turn.tables()).lastOf(affected, turn.nextRevision());
        rows.values().removeIf(row -> row.into() == null);
        Set<MemberKey> named = rows.values().stream()
                .map(row -> Objects.requireNonNull(row.into()))
                .collect(Collectors.toSet());

        // What is stored of a member that is not affected still holds.
        Set<MemberKey> unaffected = new HashSet<>(named);
        affected.forEach(unaffected::remove);
        Map<MemberKey, MemberKey> beyond = new Groups(turn.tables(), turn.nextRevision()).survivorsOf(unaffected);

        named.addAll(beyond.values());
        Set<MemberKey> real = new StoredMembers(turn.tables()).real(named);
        return Survivors.of(
                rows,
                member -> beyond.getOrDefault(member, member),
                member -> turn.followedChanges()
                        .foreseen()
                        .flatMap(foreseen -> foreseen.of(member))
                        .map(ForeseenVersions.Member::isReal)
                        .orElse(real.contains(member)));
    }
}
