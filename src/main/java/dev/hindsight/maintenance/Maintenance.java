package dev.hindsight.maintenance;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.output.MemberPreview;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.merge.Regrouping;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.journal.MemoPages;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Service;

/** Checks stored versions against the journal, and repairs them. */
@Service
class Maintenance {

    @Schema(description = "The stored versions, compared with what the loads give")
    record Verification(
            boolean consistent,

            @Schema(description = "How many members were compared")
            long members,

            @Schema(description = "How many of them differ, and how many survivors of merges do")
            long mismatched,

            @Schema(description = "Up to 100 of those: `before` is what is stored, `after` what the loads give")
            List<MemberPreview> mismatches) {}

    @Schema(description = "What a rebuild repaired")
    record Rebuild(long revision, MemberCounts members, VersionCounts versions, List<FollowerEffect> followers) {}

    private final Turns turns;
    private final Recomputer recomputer;
    private final Followers followers;

    Maintenance(Turns turns, Recomputer recomputer, Followers followers) {
        this.turns = turns;
        this.recomputer = recomputer;
        this.followers = followers;
    }

    Verification verify(Dimension dimension) {
        return turns.take(dimension, turn -> {
            var sample = new ChangePreview(turn.definition(), turn.time());
            var members = new AtomicLong();
            var mismatched = new AtomicLong();
            turn.undoAtEnd();
            try (Regrouping regrouping = recomputer.newRegrouping(turn)) {
                regrouping.addAll();
                mismatched.addAndGet(regrouping.countWrong());
            }
            try (WorkList everyone = recomputer.newWorkList(turn)) {
                new StoredMembers(turn.tables()).forAll(everyone::add);
                recomputer.preview(turn, recomputer.jobFor(turn, everyone), change -> {
                    members.addAndGet(
                            change.before().isEmpty() && change.after().isEmpty() ? 0 : 1);
                    if (!change.writesNothing()) {
                        mismatched.incrementAndGet();
                        sample.add(change);
                    }
                });
            }
            return new Verification(mismatched.get() == 0, members.get(), mismatched.get(), sample.members());
        });
    }

    Rebuild rebuild(Dimension dimension, String caller) {
        return turns.take(dimension, turn -> {
            recomputer.regroup(turn, Regrouping::addAll);
            Effect effect = Effect.NONE;
            if (turn.dimension().isPopulated()) {
                try (WorkList everyone = recomputer.newWorkList(turn)) {
                    new StoredMembers(turn.tables()).forAll(everyone::add);
                    effect = recomputer
                            .apply(turn, recomputer.jobFor(turn, everyone))
                            .effect();
                }
            }
            MemoPages.dropAll(turn.tables());
            Revision made = followers.revise(turn, Revision.Cause.REBUILD, null, caller, effect);
            return new Rebuild(made.number(), effect.members(), effect.versions(), made.followers());
        });
    }
}
