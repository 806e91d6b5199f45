package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.erasure.Erasure;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.merge.MergeRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What is stored of the members that a request names, and which of them are still to be erased. */
final class Findings implements Closing.Resource {

    private final Turn turn;
    private final List<Column> columns;
    private final List<Integer> columnIds;
    private final boolean acceptsUnknown;
    private final RejectedRows rejectedRows;
    private final ErasedMembers erased;
    private final ExternalSorter pending;

    private long members;
    private long unknown;
    private long withVersions;
    private long versions;
    private long observations;

    Findings(Turn turn, ErasureOptions options, RejectedRows rejectedRows, Tuning tuning) {
        this.turn = turn;
        this.rejectedRows = rejectedRows;
        columns = options.chosenColumns(turn.definition());
        columnIds = columns.stream().map(Column::id).toList();
        acceptsUnknown = options.acceptsUnknown();
        erased = new ErasedMembers(turn.tables());
        pending = new ExternalSorter(tuning);
    }

    /** Takes members that it has not had before. */
    void add(List<MemberKey> chunk) {
        countVersions(new Erasure(turn.tables(), chunk));
        Map<MemberKey, Long> journaled = countObservations(chunk);
        journaled.values().forEach(count -> observations += count);
        Set<MemberKey> stored = new HashSet<>(journaled.keySet());
        stored.addAll(storedElsewhere(
                chunk.stream().filter(member -> !stored.contains(member)).toList()));
        erased.expect(() -> chunk);
        for (MemberKey member : chunk) {
            Set<Integer> erasedIds = erased.erasedColumnIds(member);
            if (erased.contains(member) || (!isOfWholeMembers() && erasedIds.containsAll(columnIds))) {
                continue;
            }
            boolean isKnown = stored.contains(member) || !erasedIds.isEmpty();
            members += isKnown ? 1 : 0;
            unknown += isKnown ? 0 : 1;
            if (isKnown || acceptsUnknown) {
                pending.add(member);
            }
        }
    }

    boolean isOfWholeMembers() {
        return columns.isEmpty();
    }

    /** The columns whose values go, which are all for whole members. */
    List<Column> columns() {
        return isOfWholeMembers() ? turn.definition().columns() : columns;
    }

    boolean hasPending() {
        return pending.size() > 0;
    }

    /** Starts a pass over the members that are to be erased. */
    MemberCursor pending() {
        return pending.sorted();
    }

    /** What it does to the dimension if whole members go. */
    Effect ofRemoval() {
        return new Effect(new MemberCounts(0, 0, withVersions, 0), new VersionCounts(0, 0, versions));
    }

    ErasureReceipt receipt(long revision, List<FollowerEffect> followers, List<String> pendingTargets) {
        return new ErasureReceipt(
                members,
                unknown,
                versions,
                observations,
                columns().stream().map(Column::name).toList(),
                revision,
                followers,
                pendingTargets);
    }

    @Override
    public void close() {
        pending.close();
    }

    private void countVersions(Erasure erasure) {
        List<Long> counts = isOfWholeMembers()
                ? erasure.countVersions()
                : erasure.countVersionsWithAValue(turn.definition().cellsOf(columns));
        withVersions += counts.size();
        counts.forEach(count -> versions += count);
    }

    /** For each member that the journal has, the number of its observations that lose anything. */
    private Map<MemberKey, Long> countObservations(List<MemberKey> chunk) {
        var journal = new Journal(turn.tables(), turn.definition());
        if (isOfWholeMembers()) {
            return journal.countObservations(chunk);
        }
        Map<MemberKey, Long> counts = new HashMap<>();
        int[] positions = turn.definition().positionsOf(columns);
        journal.forEach(chunk, (member, statement) -> {
            boolean hasAValue = statement.patches().stream()
                    .anyMatch(patch -> IntStream.of(positions).anyMatch(position -> patch.get(position) != null));
            counts.merge(member, hasAValue ? 1L : 0L, Long::sum);
        });
        return counts;
    }

    private Set<MemberKey> storedElsewhere(List<MemberKey> some) {
        Set<MemberKey> found = new HashSet<>();
        if (!some.isEmpty()) {
            found.addAll(new StoredMembers(turn.tables()).withAnyRow(some));
            found.addAll(rejectedRows.withRows(turn.dimension(), some));
            new MergeRows(turn.tables()).forNamed(some, found::add);
        }
        return found;
    }
}
