package dev.hindsight.recompute.work;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.recompute.resume.Appending;
import java.util.Optional;

/**
 * What to recompute, and why.
 *
 * @param ledger as it is once the change is made
 */
public record RecomputeJob(Definition definition, Ledger ledger, WorkList work, Reason reason) {

    public sealed interface Reason {}

    public sealed interface OfLoad extends Reason {
        LoadRecord load();

        /** How many members its batch has. */
        long members();
    }

    /** A redefinition, a check, a repair or an inferred member. */
    public record NoLoad() implements Reason {}

    /**
     * A new load.
     *
     * @param appending empty if each member must be folded from its whole journal
     * @param highestImportedKey above which new keys start; 0 if it imports none
     */
    public record Applying(LoadRecord load, long members, Optional<Appending> appending, long highestImportedKey)
            implements OfLoad {}

    public record Reverting(LoadRecord load, long members) implements OfLoad {}

    public RecomputeJob(Definition definition, Ledger ledger, WorkList work) {
        this(definition, ledger, work, new NoLoad());
    }

    /** Of the statements that the work list adds to the journal. */
    public int feedId() {
        return reason instanceof Applying applying ? applying.load().feedId() : JournalEntry.NO_FEED;
    }
}
