package dev.hindsight.recompute;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.history.MemberChange;

/** Counts members' changes for a report. */
final class EffectTally {

    private long created;
    private long updated;
    private long deleted;
    private long changedInBatch;
    private long added;
    private long changed;
    private long removed;

    void count(MemberChange change, boolean inBatch) {
        MemberChange.Kind kind = change.kind();
        switch (kind) {
            case NEW -> created++;
            case UPDATED -> updated++;
            case DELETED -> deleted++;
            case UNCHANGED -> {}
        }
        changedInBatch += inBatch && kind != MemberChange.Kind.UNCHANGED ? 1 : 0;
        added += change.added().size();
        changed += change.changed();
        removed += change.removed().size();
    }

    /** Most of a full load's unchanged members are never looked at, so they are counted by subtraction. */
    Effect effect(long batchMembers) {
        return new Effect(
                new MemberCounts(created, updated, deleted, batchMembers - changedInBatch),
                new VersionCounts(added, changed, removed));
    }
}
