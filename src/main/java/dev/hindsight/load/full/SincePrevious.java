package dev.hindsight.load.full;

import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import dev.hindsight.recompute.fold.FeedStates;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Counts a full load's rows against those of its feed's full load before it. Where that says nothing of a member, or there
 * is none, as after an import, a row is counted against what the feed had observed until then.
 */
public final class SincePrevious {

    private final LoadPlan plan;

    /** Whether it says nothing of a member that the previous load lacks it. */
    private final boolean lackingWasSilent;

    private final WorkList undecided;
    private long created;
    private long updated;
    private long deleted;
    private long unchanged;

    public SincePrevious(LoadPlan plan, Baseline baseline, Loads loads) {
        this.plan = plan;
        LoadInTurn load = plan.load();
        lackingWasSilent = baseline.previous()
                .map(load.chain()::holdsDeletes)
                .orElseGet(() -> loads.hasApplied(
                        load.turn().dimension().id(), load.feed().id()));
        undecided = load.newWorkList();
        unchanged = plan.batch().unchanged().count();
    }

    /** Whether a load with this fingerprint says nothing of the member. */
    static boolean isSilent(byte[] fingerprint, boolean holdsDeletes) {
        return Fingerprint.isLacked(fingerprint) ? holdsDeletes : Fingerprint.isRejected(fingerprint);
    }

    /**
     * Takes the member's fingerprint in each of the two loads.
     *
     * @param listing what the new load says of it
     */
    void add(MemberKey member, byte[] before, byte[] after, MemberTask.EncodedStatement listing) {
        if (isSilent(after, plan.record().holdsDeletes())) {
            return;
        }
        if (isSilent(before, lackingWasSilent)) {
            undecided.add(new MemberTask(member, List.of(listing), MemberTask.Novelty.REPEATED));
        } else {
            count(Fingerprint.listsValues(before), Fingerprint.listsValues(after), Arrays.equals(before, after));
        }
    }

    public MemberCounts counts(TaskChunks chunks) {
        LoadInTurn load = plan.load();
        if (!undecided.isEmpty()) {
            var codec = new StatementCodec(load.definition());
            // In this ledger, a load whose place the new one takes no longer counts.
            new FeedStates(load.turn(), chunks, plan.after(), load.feed())
                    .forEach(undecided.cursor(), (task, member) -> {
                        Optional<Values> state = member.stateObservedBefore(load.position());
                        if (codec.decode(task.statements().get(0).bytes()) instanceof Statement.Listed listed
                                && listed.change() instanceof Patch values) {
                            count(
                                    state.isPresent(),
                                    true,
                                    state.filter(values::changesNothingIn).isPresent());
                        } else {
                            count(state.isPresent(), false, false);
                        }
                    });
        }
        return new MemberCounts(created, updated, deleted, unchanged);
    }

    private void count(boolean lived, boolean lives, boolean isSame) {
        if (!lives) {
            deleted += lived ? 1 : 0;
        } else if (!lived) {
            created++;
        } else if (isSame) {
            unchanged++;
        } else {
            updated++;
        }
    }
}
