package dev.hindsight.recompute.work;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to recompute, and why.
 *
 * @param ledger as it is once the change is made
 * @param cause null for a redefinition, a check, a repair or an inferred member, which no load is behind
 * @param forgetting rewrites each member's journal before it is folded, if the horizon moves
 */
public record RecomputeJob(
        Definition definition,
        Ledger ledger,
        WorkList work,
        @Nullable LoadChange cause,
        @Nullable Forgetting forgetting) {

    /** A step of the horizon. */
    public interface Forgetting {

        /** Gives the member's new journal, if it has anything to forget. It may be asked more than once. */
        Optional<Rewritten> rewrite(MemberKey member, List<JournalEntry> entries, List<Version> stored);

        boolean expires(Version version);
    }

    /** All of a member's entries, and the edit that stores them. */
    public record Rewritten(List<JournalEntry> entries, JournalEdit edit) {}

    /** A load that is applied or reverted. */
    public sealed interface LoadChange {
        LoadRecord load();

        /** How many members the load's batch has. */
        long members();
    }

    /** A new load. New surrogate keys start above the highest that it imports, which is 0 if it imports none. */
    public record Applying(LoadRecord load, long members, StatementReach reach, long highestImportedKey)
            implements LoadChange {}

    public record Reverting(LoadRecord load, long members) implements LoadChange {}

    public RecomputeJob(Definition definition, Ledger ledger, WorkList work) {
        this(definition, ledger, work, null, null);
    }

    public RecomputeJob(Definition definition, Ledger ledger, WorkList work, LoadChange cause) {
        this(definition, ledger, work, cause, null);
    }

    public RecomputeJob with(Ledger otherLedger) {
        return new RecomputeJob(definition, otherLedger, work, cause, forgetting);
    }

    /** The feed of the statements that the work list adds to the journal. */
    public int feedId() {
        return cause instanceof Applying applying ? applying.load().feedId() : JournalEntry.NO_FEED;
    }
}
