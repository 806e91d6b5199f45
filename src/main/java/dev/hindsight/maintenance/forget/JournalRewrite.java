package dev.hindsight.maintenance.forget;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.forget.Compaction;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.RecomputeJob;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compacts the journals of one step of the horizon, and notes what follows from that for the dimension as a whole. */
final class JournalRewrite implements RecomputeJob.Forgetting, Closing.Resource {

    private final Compaction compaction;
    private final ExternalSorter rewritten;
    private final ExternalSorter gone;
    private final ExternalSorter withoutVersions;
    private final Set<Long> fixedLoads = new HashSet<>();
    private boolean changesFullLoads;

    JournalRewrite(Compaction compaction, Tuning tuning) {
        this.compaction = compaction;
        rewritten = new ExternalSorter(tuning);
        gone = new ExternalSorter(tuning);
        withoutVersions = new ExternalSorter(tuning);
    }

    @Override
    public boolean expires(Version version) {
        return compaction.expires(version);
    }

    @Override
    public Optional<RecomputeJob.Rewritten> rewrite(
            MemberKey member, List<JournalEntry> entries, List<Version> stored) {
        return compaction.of(member, entries, stored).map(compacted -> {
            rewritten.add(member);
            fixedLoads.addAll(compacted.fixedLoads());
            changesFullLoads |= compacted.changesFullLoads();
            if (compacted.entries().isEmpty()) {
                gone.add(member);
            }
            if (!stored.isEmpty() && stored.stream().allMatch(compaction::expires)) {
                withoutVersions.add(member);
            }
            return new RecomputeJob.Rewritten(
                    compacted.entries(),
                    JournalEdit.Replace.between(entries, compacted.entries(), compaction.horizon()));
        });
    }

    /** The members that had anything to forget. */
    MemberCursor rewritten() {
        return rewritten.sorted();
    }

    /** The members of which no entry is left. */
    MemberCursor gone() {
        return gone.sorted();
    }

    /** How many members lost all their versions. */
    long countWithoutVersions() {
        long count = 0;
        for (MemberCursor members = withoutVersions.sorted(); members.peek() != null; count++) {
            members.nextMembers(1);
        }
        return count;
    }

    Set<Long> fixedLoads() {
        return fixedLoads;
    }

    boolean changesFullLoads() {
        return changesFullLoads;
    }

    @Override
    public void close() {
        rewritten.close();
        gone.close();
        withoutVersions.close();
    }
}
