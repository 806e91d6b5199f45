package dev.hindsight.load.plan;

import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.fold.FeedStates;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.StatementCodec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Counts a full load's rows against those of its feed's full load before it. Where that says nothing of a member, or there
 * is none, as after an import, a row is counted against what the feed had observed until then.
 */
final class SincePrevious implements AutoCloseable {

    private final PlanInput input;
    private final Optional<Position> previous;
    private final boolean feedHasLoads;
    private final WorkList undecided;
    private long created;
    private long updated;
    private long deleted;
    private long unchanged;

    SincePrevious(PlanInput input, boolean feedHasLoads, Tuning tuning) {
        this.input = input;
        this.feedHasLoads = feedHasLoads;
        previous = input.chain().activeBefore(input.loadTime());
        undecided = new WorkList(input.definition(), tuning);
        unchanged = input.batch().repeatedRows().skipped();
    }

    /**
     * Takes the member's fingerprint in each of the two loads, or null where one lacks it.
     *
     * @param listing what the new load says of it
     */
    void add(MemberKey member, byte @Nullable [] before, byte @Nullable [] after, MemberTask.EncodedStatement listing) {
        if (after == null ? input.load().holdsDeletes() : StatementCodec.isRejected(after)) {
            return;
        }
        boolean previousIsSilent = before == null
                ? previous.map(input.chain()::holdsDeletes).orElse(feedHasLoads)
                : StatementCodec.isRejected(before);
        if (previousIsSilent) {
            undecided.add(new MemberTask(member, List.of(listing), MemberTask.Novelty.REPEATED));
        } else {
            count(listsValues(before), listsValues(after), Fingerprint.saySame(before, after));
        }
    }

    MemberCounts counts(TaskChunks chunks) {
        if (!undecided.isEmpty()) {
            var codec = new StatementCodec(input.definition());
            // In this ledger, a load whose place the new one takes no longer counts.
            new FeedStates(
                            input.turn(),
                            chunks,
                            input.before().with(input.load()),
                            input.settings().feed())
                    .forEach(undecided.cursor(), (task, member) -> {
                        Optional<Values> state =
                                member.stateObservedBefore(input.load().position());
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

    @Override
    public void close() {
        undecided.close();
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

    private static boolean listsValues(byte @Nullable [] fingerprint) {
        return fingerprint != null && StatementCodec.listsValues(fingerprint);
    }
}
