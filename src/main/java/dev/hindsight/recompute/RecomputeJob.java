package dev.hindsight.recompute;

import dev.hindsight.history.Ledger;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.model.Definition;
import org.jspecify.annotations.Nullable;

/**
 * What to recompute, and under what.
 *
 * @param ledger as it is once the change is made
 * @param subject the load that is applied or reverted, if one is
 */
public record RecomputeJob(
        Definition definition,
        Ledger ledger,
        WorkList work,
        @Nullable Subject subject) {

    /**
     * The load that a job is about.
     *
     * @param members in its batch
     * @param appends whether everything that it says comes after everything that was said before
     */
    public record Subject(LoadRecord load, long members, boolean appends) {}

    public RecomputeJob(Definition definition, Ledger ledger, WorkList work) {
        this(definition, ledger, work, null);
    }
}
