package dev.hindsight.load.plan;

import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.history.fold.MemberInFeed;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.fold.FeedStates;
import dev.hindsight.recompute.work.TaskChunks;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/**
 * Refuses a load that takes the place of others, if a rejected row would cost a member its life. A reload replaces the
 * member's whole history. A repeated full load replaces the one that may have brought the member.
 */
@Component
public class LostHistoryGuard {

    private final TaskChunks chunks;
    private final Tuning tuning;

    LostHistoryGuard(TaskChunks chunks, Tuning tuning) {
        this.tuning = tuning;
        this.chunks = chunks;
    }

    public void check(PlanInput input, LoadPlan plan) {
        if (plan.lostToRejection.size() == 0) {
            return;
        }
        Position position = input.load().position();
        if (input.load().mode() == LoadMode.RELOAD) {
            refuseAny(input, plan.lostToRejection, input.before(), MemberInFeed::hasEverLived);
            return;
        }
        try (var living = new ExternalSorter(tuning)) {
            states(input, input.before())
                    .forEach(
                            plan.lostToRejection.sorted(),
                            (task, member) ->
                                    member.stateObservedBefore(position).ifPresent(state -> living.add(task.member())));
            refuseAny(
                    input,
                    living,
                    input.before().with(input.load()),
                    member -> member.stateObservedBefore(position).isEmpty());
        }
    }

    private void refuseAny(PlanInput input, ExternalSorter members, Ledger ledger, Predicate<MemberInFeed> isLost) {
        states(input, ledger).forEach(members.sorted(), (task, member) -> {
            if (isLost.test(member)) {
                throw refusal(input, task.member());
            }
        });
    }

    private FeedStates states(PlanInput input, Ledger ledger) {
        return new FeedStates(input.turn(), chunks, ledger, input.settings().feed());
    }

    private static Problem refusal(PlanInput input, MemberKey member) {
        List<RowError> errors = new ArrayList<>();
        for (Iterator<RejectedRows.OfMember> rows = input.batch().rejections().rows();
                rows.hasNext() && errors.size() < Problem.MAX_ERRORS; ) {
            RejectedRows.OfMember rejected = rows.next();
            if (rejected.member().equals(member) || !RejectedRows.isKey(rejected.member())) {
                errors.add(rejected.row().errors().get(0));
            }
        }
        return new Problem(
                ErrorCode.INVALID_VALUE,
                "Setting the bad rows aside would delete member %s, since this load replaces earlier ones. Mend those rows, and send the file again."
                        .formatted(Excerpt.quoted(new KeyCodec(input.definition()).describe(member))),
                errors);
    }
}
