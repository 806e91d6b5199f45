package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.catalog.loads.KeyCounts;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.VersionRow;

/** Counts members' changes, for the report of a load or a revision. */
final class EffectTally {

    private final long batchMembers;
    private long created;
    private long updated;
    private long deleted;
    private long changedInBatch;
    private long added;
    private long changed;
    private long removed;
    private long importedKeys;
    private long keptKeys;

    EffectTally(long batchMembers) {
        this.batchMembers = batchMembers;
    }

    void count(FoldedMember member, MemberChange change) {
        MemberChange.Kind kind = change.kind();
        switch (kind) {
            case NEW -> created++;
            case UPDATED -> updated++;
            case DELETED -> deleted++;
            case UNCHANGED -> {}
        }
        changedInBatch += member.inBatch() && kind != MemberChange.Kind.UNCHANGED ? 1 : 0;
        added += change.added().size();
        changed += change.changed();
        removed += change.removed().size();
        if (!member.importedKeys().isEmpty()) {
            importedKeys += member.importedKeys().size();
            keptKeys += change.after().stream()
                    .map(VersionRow::surrogateKey)
                    .filter(member.importedKeys()::contains)
                    .count();
        }
    }

    /** Most of a full load's unchanged members are never looked at, so they are counted by subtraction. */
    RecomputeResult result() {
        var effect = new Effect(
                new MemberCounts(created, updated, deleted, batchMembers - changedInBatch),
                new VersionCounts(added, changed, removed));
        return new RecomputeResult(effect, new KeyCounts(keptKeys, importedKeys - keptKeys));
    }
}
