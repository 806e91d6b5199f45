package dev.hindsight.load.guard;

import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.history.fold.MemberInFeed;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.fold.FeedStates;
import dev.hindsight.recompute.work.TaskChunks;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Component;

/**
 * Refuses a load that takes the place of others, if a rejected row would cost a member its life. A reload replaces the
 * member's whole history. A repeated full load replaces the one that may have brought the member.
 */
@Component
public class LostHistoryGuard {

    private final TaskChunks chunks;

    LostHistoryGuard(TaskChunks chunks) {
        this.chunks = chunks;
    }

    public void checkReplacingTheFeed(LoadPlan plan) {
        forEach(plan.lostToRejection(), plan, plan.load().before(), (member, inFeed) -> {
            if (inFeed.hasEverLived()) {
                throw refusal(plan, member);
            }
        });
    }

    public void checkReplacingAFullLoad(LoadPlan plan) {
        if (plan.lostToRejection().size() == 0) {
            return;
        }
        Position position = plan.load().position();
        ExternalSorter living = plan.load().newSorter();
        forEach(
                plan.lostToRejection(),
                plan,
                plan.load().before(),
                (member, inFeed) -> inFeed.stateObservedBefore(position).ifPresent(state -> living.add(member)));
        forEach(living, plan, plan.after(), (member, inFeed) -> {
            if (inFeed.stateObservedBefore(position).isEmpty()) {
                throw refusal(plan, member);
            }
        });
    }

    private void forEach(
            ExternalSorter members, LoadPlan plan, Ledger ledger, BiConsumer<MemberKey, MemberInFeed> found) {
        new FeedStates(plan.load().turn(), chunks, ledger, plan.load().feed())
                .forEach(members.sorted(), (task, inFeed) -> found.accept(task.member(), inFeed));
    }

    private static Problem refusal(LoadPlan plan, MemberKey member) {
        List<RowError> errors = new ArrayList<>();
        for (Iterator<RejectedRows.OfMember> rows = plan.batch().rejections().rows();
                rows.hasNext() && errors.size() < Problem.MAX_ERRORS; ) {
            RejectedRows.OfMember rejected = rows.next();
            if (rejected.member().equals(member) || !RejectedRows.isKey(rejected.member())) {
                errors.add(rejected.row().errors().get(0));
            }
        }
        return new Problem(
                ErrorCode.INVALID_VALUE,
                "Setting the bad rows aside would delete member %s, since this load replaces earlier ones. Mend those rows, and send the file again."
                        .formatted(Excerpt.quoted(new KeyCodec(plan.load().definition()).describe(member))),
                errors);
    }
}
