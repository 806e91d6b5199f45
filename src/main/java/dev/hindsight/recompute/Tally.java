package dev.hindsight.recompute;

import dev.hindsight.history.MemberChange;
import dev.hindsight.store.Effect;
import dev.hindsight.store.MemberCounts;
import dev.hindsight.store.VersionCounts;

/** Counts members' changes for a report. */
final class Tally {

    private final long[] members = new long[MemberChange.Kind.values().length];
    private long changedInBatch;
    private long added;
    private long changed;
    private long removed;

    @SuppressWarnings("EnumOrdinal") // An index within this class only.
    void count(MemberChange change, boolean inBatch) {
        MemberChange.Kind kind = change.kind();
        members[kind.ordinal()]++;
        changedInBatch += inBatch && kind != MemberChange.Kind.UNCHANGED ? 1 : 0;
        added += change.added().size();
        changed += change.changed();
        removed += change.removed().size();
    }

    /** Most of a full load's unchanged members are never looked at, so they are counted by subtraction. */
    Effect effect(long batchMembers) {
        return new Effect(
                new MemberCounts(
                        of(MemberChange.Kind.NEW),
                        of(MemberChange.Kind.UPDATED),
                        of(MemberChange.Kind.DELETED),
                        batchMembers - changedInBatch),
                new VersionCounts(added, changed, removed));
    }

    @SuppressWarnings("EnumOrdinal") // An index within this class only.
    private long of(MemberChange.Kind kind) {
        return members[kind.ordinal()];
    }
}
