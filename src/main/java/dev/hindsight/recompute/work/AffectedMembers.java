package dev.hindsight.recompute.work;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.ExtractOrder;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.StoredMembers;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Finds the members whose history a load can change, beyond those that it has new rows for, when it is applied or reverted. */
@Component
public class AffectedMembers {

    private final Loads loads;

    AffectedMembers(Loads loads) {
        this.loads = loads;
    }

    /**
     * Finds the members whose listing differs between this full load and the one that it repeats. It also finds those
     * with another load's row between that earlier extract's reading and the next full load. For any other member the
     * load only says again what was known.
     *
     * @param without the ledger in which the load does not count
     */
    public void ofFullLoad(Turn turn, Ledger without, LoadRecord load, Consumer<MemberKey> members) {
        var stored = new StoredMembers(turn.tables());
        FullLoadChain chain = without.chainOf(load.feedId());
        Optional<Position> previous = chain.repeatedBy(load);
        Position next = chain.active().higher(load.position());
        stored.forThoseOfLoads(chain.arrivalsBetween(previous, load.position()), members);

        Instant from = previous.map(earlier -> earlier.time().minus(ExtractOrder.MAX_AGE))
                .orElse(StatementReach.BEFORE_ALL_ROWS);
        Instant to = next == null ? StatementReach.AFTER_ALL_ROWS : next.time();
        List<Long> observing = loads.findObservingBetween(turn.dimension().id(), load.feedId(), from, to).stream()
                .filter(arrival -> without.isActive(load.feedId(), arrival))
                .toList();
        stored.forThoseObserved(observing, from, to, members);
        if (turn.dimension().horizon().filter(from::isBefore).isPresent()) {
            // Forgotten rows live on in their members' states at the horizon, which count as part of the last reload.
            stored.forThoseObserved(List.of(without.lastReload(load.feedId())), from, to, members);
        }
    }

    /** Finds the members whose earlier loads a new reload sets aside. */
    public void ofReload(Turn turn, Feed feed, Consumer<MemberKey> members) {
        var stored = new StoredMembers(turn.tables());
        if (turn.definition().feeds().size() == 1) {
            stored.forThoseWithVersions(members);
        } else {
            stored.forThoseOfFeed(feed, members);
        }
    }

    /** Finds the members that a revert can change, given the ledger in which the load is already reverted. */
    public void ofRevert(Turn turn, Ledger without, LoadRecord load, Consumer<MemberKey> members) {
        var stored = new StoredMembers(turn.tables());
        switch (load.mode()) {
            case FULL -> ofFullLoad(turn, without, load, members);
            case RELOAD ->
                stored.forThoseOfFeed(turn.definition().feed(load.feedId()).orElseThrow(), members);
            case INCREMENTAL, CORRECTION, IMPORT -> stored.forThoseOfLoads(List.of(load.arrival()), members);
            case MERGE -> {}
        }
    }
}
