package dev.hindsight.recompute;

import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.Ledger;
import dev.hindsight.history.Position;
import dev.hindsight.model.MemberKey;
import dev.hindsight.store.Journal;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Finds the members whose history a full load can change when it is applied or reverted. */
@Component
public class AffectedMembers {

    private static final Instant DAWN = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant DUSK = Instant.parse("+10001-01-01T00:00:00Z");

    private final Loads loads;

    AffectedMembers(Loads loads) {
        this.loads = loads;
    }

    /**
     * Those whose stored row changes between the previous active full load and this one, and those with an observation
     * between its two neighbours. For anyone else it repeats what was known.
     *
     * @param without the ledger in which the load does not count
     */
    public void forAffected(Turn turn, Ledger without, Position fullLoad, Consumer<MemberKey> members) {
        var journal = new Journal(turn.tables(), turn.definition());
        Position previous = without.activeFullLoads().lower(fullLoad);
        Position next = without.activeFullLoads().higher(fullLoad);
        journal.forMembersOf(without.fullLoadsBetween(previous, fullLoad), members);

        Instant from = previous == null ? DAWN : previous.time();
        Instant to = next == null ? DUSK : next.time();
        List<Long> observing = loads.findObservingBetween(turn.dimension().id(), from, to).stream()
                .filter(without::isActive)
                .toList();
        journal.forMembersObserved(observing, from, to, members);
    }
}
