package dev.hindsight.load.plan;

import dev.hindsight.catalog.RejectedRows;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Problem;
import dev.hindsight.model.RowError;
import dev.hindsight.recompute.FeedStates;
import dev.hindsight.recompute.TaskChunks;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.springframework.stereotype.Component;

/** Refuses a reload that would remove a member's history because the member's rows were rejected. */
@Component
public class LostHistoryGuard {

    private final TaskChunks chunks;

    LostHistoryGuard(TaskChunks chunks) {
        this.chunks = chunks;
    }

    public void check(PlanInput input, LoadPlan plan) {
        if (plan.lackedByRejection.size() == 0) {
            return;
        }
        new FeedStates(input.turn(), chunks, input.before(), input.settings().feed())
                .forEach(plan.lackedByRejection.sorted(), (task, member) -> {
                    if (member.hasEverLived()) {
                        throw refusal(input, task.member());
                    }
                });
    }

    private static Problem refusal(PlanInput input, MemberKey member) {
        List<RowError> errors = new ArrayList<>();
        for (Iterator<RejectedRows.OfMember> rows = input.batch().rejections().rows();
                rows.hasNext() && errors.size() < Problem.MAX_ERRORS; ) {
            RejectedRows.OfMember rejected = rows.next();
            if (rejected.member().equals(member) || rejected.member().equals(RejectedRows.ANYBODY)) {
                errors.add(rejected.row().errors().get(0));
            }
        }
        return new Problem(
                ErrorCode.INVALID_VALUE,
                "Member %s has no good row in this reload, so setting the bad rows aside would remove its history. Mend them, and send the file again."
                        .formatted(Excerpt.quoted(new KeyCodec(input.definition()).describe(member))),
                errors);
    }
}
