package dev.hindsight.random.scenario;

import java.time.LocalDate;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One thing that a user does. Each makes sense after any others, so that a scenario can shrink by leaving some out. */
public sealed interface Step {

    record Send(Batch batch, boolean dryRunFirst) implements Step {}

    record SendMerges(MergeBatch batch, boolean dryRunFirst) implements Step {}

    /** Reverts the load that came so many before the latest, counting round. */
    record Revert(int loadsAgo, boolean dryRunFirst) implements Step {}

    record Redefine(UnaryOperator<Definition> edit) implements Step {}

    /** A lookup that infers the members that it misses. */
    record Infer(List<Fact> facts) implements Step {}

    /** Erases a member. A null {@code withMerged} is not sent. */
    record Erase(int member, @Nullable Boolean withMerged) implements Step {}

    /** Erases the member's values in the column that stands at this place, counting round. */
    record EraseColumn(int member, int place, @Nullable Boolean withMerged) implements Step {}

    record Readmit(int member) implements Step {}

    record Rebuild() implements Step {}

    /** Moves the horizon to the start of this day. */
    record Forget(LocalDate before) implements Step {}

    record Fact(int member, String at) {}
}
