package dev.hindsight.load.full;

import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.AffectedMembers;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.journal.Fingerprints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a new full load is compared with. Each list is in key order. */
public final class Baseline {

    /** The differences of so many full loads are usually quicker to read than all living members. */
    private static final int FEW_LOADS = 20;

    private final LoadInTurn load;
    private final FullLoadChain chain;
    private final AffectedMembers affectedMembers;
    private final Fingerprints fingerprints;
    private final ExternalSorter previousWhereOther;

    /** By the load that unchanged rows repeat, which depends on whether the new one holds its deletes. */
    private final Map<Optional<Position>, ExternalSorter> affected = new HashMap<>();

    public Baseline(LoadInTurn load, AffectedMembers affectedMembers) {
        this.load = load;
        this.affectedMembers = affectedMembers;
        chain = load.chain();
        fingerprints = new Fingerprints(load.turn().tables(), chain, load::newSorter);
        previousWhereOther = load.newSorter();
        fingerprints.changes(storedBefore(), previous()).stream().forEach(previousWhereOther::add);
    }

    /** The load before the new one in its chain. The journal holds the new one as its differences from that. */
    public Optional<Position> storedBefore() {
        return Optional.ofNullable(chain.stored().lower(load.position()));
    }

    /** The active load of an earlier tick, against which the report counts. */
    Optional<Position> previous() {
        return chain.activeBefore(load.time());
    }

    /** The active load of the same tick whose place the new one takes. */
    public Optional<Position> superseded() {
        return chain.activeAt(load.time()).filter(other -> other.compareTo(load.position()) < 0);
    }

    public Fingerprints fingerprints() {
        return fingerprints;
    }

    /** The new load as the ledger will have it. If a rejected row could be anybody's, it deletes nobody. */
    public LoadRecord recordOf(StagedBatch batch) {
        return batch.summary().hasUnreadableKey() ? load.record().holdingDeletes() : load.record();
    }

    /** The members whose rows matter even if the load that is stored before has just the same. */
    public MemberCursor alwaysCompared(LoadRecord record) {
        return MemberCursor.merge(affectedBy(record), previousWhereOther());
    }

    /** The fingerprints of the {@link #previous} load, where they may differ from those of the one {@link #storedBefore}. */
    MemberCursor previousWhereOther() {
        return previousWhereOther.sorted();
    }

    /** The members whose history the load may change even with an unchanged row. */
    MemberCursor affectedBy(LoadRecord record) {
        return affected.computeIfAbsent(chain.repeatedBy(record), any -> {
                    ExternalSorter members = load.newSorter();
                    affectedMembers.ofFullLoad(load.turn(), load.before(), record, members::add);
                    return members;
                })
                .sorted();
    }

    /** Members that may be living at the load's time, although no earlier full load lists them. */
    MemberCursor perhapsLiving() {
        ExternalSorter living = load.newSorter();
        var members = new StoredMembers(load.turn().tables());
        // A later full load can make a member live at this time, through its own time or as its only version.
        if (chain.active().higher(load.position()) != null) {
            List<Long> later = chain.arrivalsAfter(load.position());
            if (load.definition().feeds().size() == 1 && later.size() > FEW_LOADS) {
                members.forThoseLiving(load.time(), load.definition().timeScale(), living::add);
            } else {
                members.forThoseOfLoads(later, living::add);
            }
        }
        // The load whose place this one takes may have deleted members that no other full load has spoken of.
        if (chain.activeAt(load.time()).isPresent()
                && previous().map(chain::holdsDeletes).orElse(true)) {
            members.forThoseOfFeed(load.feed(), living::add);
        }
        return living.sorted();
    }
}
