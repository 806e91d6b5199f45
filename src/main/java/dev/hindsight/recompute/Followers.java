package dev.hindsight.recompute;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes a dimension's revision, and in the same transaction those of the dimensions that follow it. */
@Component
public record Followers(Recomputer recomputer) {

    /** Brings one dimension in line with its parents, or tells what that would do. It gives nothing if the dimension stays as it is. */
    public interface Step extends Function<Turn, Optional<Effect>> {}

    public Revision revise(Turn turn, Revision.Cause cause, @Nullable Long loadId, String madeBy, Effect effect) {
        return revise(turn, turn.revise(cause, loadId, madeBy, effect), this::follow);
    }

    /** Follows a revision that was just made, for a change that takes more in a follower than recomputing it. */
    public Revision revise(Turn turn, Revision made, Step step) {
        made.noteFollowers(forEach(turn, child -> {
            Definition before = child.definition();
            Optional<Effect> effect = step.apply(child);
            Revision.Cause cause = !child.definition().equals(before)
                    ? Revision.Cause.REDEFINE
                    : made.cause() == Revision.Cause.ERASE ? Revision.Cause.ERASE : Revision.Cause.FOLLOW;
            effect.ifPresent(own -> child.reviseAfter(turn.dimension(), made, cause, own));
            return effect;
        }));
        return made;
    }

    /** Tells what would become of the followers of a dimension whose change was just previewed. */
    public List<FollowerEffect> preview(Turn turn) {
        return forEach(turn, this::previewFollowing);
    }

    public List<FollowerEffect> forEach(Turn turn, Step step) {
        List<FollowerEffect> effects = new ArrayList<>();
        for (Turn child : turn.descendants()) {
            step.apply(child)
                    .ifPresent(effect -> effects.add(
                            new FollowerEffect(child.dimension().name(), effect.members(), effect.versions())));
        }
        return effects;
    }

    /** The usual step, which recomputes the members whose parents have changed. */
    public Optional<Effect> follow(Turn child) {
        return recompute(child, job -> recomputer.apply(child, job));
    }

    public Optional<Effect> previewFollowing(Turn child) {
        return recompute(child, job -> recomputer.preview(child, job, change -> {}));
    }

    private Optional<Effect> recompute(Turn child, Function<RecomputeJob, RecomputeResult> recomputation) {
        if (!child.dimension().isPopulated()) {
            return Optional.empty();
        }
        try (WorkList work = recomputer.newWorkList(child)) {
            return Optional.of(
                            recomputation.apply(recomputer.jobFor(child, work)).effect())
                    .filter(effect -> !effect.changesNoVersion());
        }
    }
}
