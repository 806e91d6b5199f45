package dev.hindsight.history.evidence;

import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Position;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What one feed's full loads say of one member. The journal holds a listing only where it differs from the one before. */
public final class Listings {

    private static final Statement NEVER_LISTED = new Statement.Unlisted();

    private final FullLoadChain chain;
    private final NavigableMap<Position, JournalEntry> differences = new TreeMap<>();

    public Listings(FullLoadChain chain) {
        this.chain = chain;
    }

    public void addStored(JournalEntry entry) {
        differences.put(chain.positionOf(entry.arrival()), entry);
    }

    /** The full load after a late one is now stored against that. It needs an entry if they differ, and loses its own if they are equal. */
    Optional<JournalEdit> addNew(JournalEntry entry) {
        Position position = chain.positionOf(entry.arrival());
        Statement displaced = at(position);
        differences.put(position, entry);
        Position next = chain.stored().higher(position);
        if (next == null) {
            return Optional.empty();
        }
        JournalEntry following = differences.get(next);
        if (following == null) {
            var restated = new JournalEntry(entry.feedId(), next.arrival(), 0, displaced);
            differences.put(next, restated);
            return Optional.of(new JournalEdit.Add(restated));
        }
        if (following.statement().equals(entry.statement())) {
            differences.remove(next);
            return Optional.of(new JournalEdit.Remove(following));
        }
        return Optional.empty();
    }

    /** What the full load at this place says of the member. */
    public Statement at(Position fullLoad) {
        return entryAt(fullLoad).map(JournalEntry::statement).orElse(NEVER_LISTED);
    }

    /** The entry that the full load at this place has, or repeats. */
    public Optional<JournalEntry> entryAt(Position fullLoad) {
        return Optional.ofNullable(differences.floorEntry(fullLoad)).map(Map.Entry::getValue);
    }

    /**
     * The member's other rows, with the observations of the full loads that can change its state, in order. Any other
     * full load repeats the one before it: only the first one after a difference, or after a row, can say something new.
     */
    List<Observation> among(List<Observation> rows) {
        Set<Position> mattering = new HashSet<>();
        differences.keySet().forEach(difference -> chain.addNextToSpeak(difference, mattering));
        rows.forEach(row -> chain.addNextToSpeak(row.place(), mattering));
        if (!rows.isEmpty() && differences.values().stream().anyMatch(Listings::hasOwnTime)) {
            var order = new ExtractOrder(rows);
            order.addLoadsSoonAfterRows(chain, mattering);
            return order.with(observationsOf(mattering));
        }
        List<Observation> all = observationsOf(mattering);
        all.addAll(rows);
        all.sort(Observation.ORDER);
        return all;
    }

    private List<Observation> observationsOf(Set<Position> fullLoads) {
        List<Observation> observations = new ArrayList<>(fullLoads.size());
        fullLoads.forEach(
                load -> Observation.ofListing(at(load), chain.recordOf(load)).ifPresent(observations::add));
        return observations;
    }

    private static boolean hasOwnTime(JournalEntry entry) {
        return entry.statement() instanceof Statement.Listed listed && listed.ownTime() != null;
    }
}
