package dev.hindsight.history;

import dev.hindsight.model.LoadMode;
import dev.hindsight.model.Tick;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One member's journal, read through the ledger. Here full loads turn from differences back into observations. */
public final class MemberJournal {

    private static final JournalEntry NEVER_LISTED = new JournalEntry(0, 0, new Statement.Unlisted());
    private static final Comparator<JournalEntry> BY_ARRIVAL =
            Comparator.comparingLong(JournalEntry::arrival).thenComparingLong(JournalEntry::row);

    private final Ledger ledger;
    private final NavigableMap<Position, JournalEntry> listings = new TreeMap<>();
    private final List<JournalEntry> others = new ArrayList<>();

    public MemberJournal(Ledger ledger, List<JournalEntry> entries) {
        this.ledger = ledger;
        for (JournalEntry entry : entries) {
            if (isOfFullLoad(entry)) {
                listings.put(ledger.positionOfFullLoad(entry.arrival()), entry);
            } else {
                others.add(entry);
            }
        }
    }

    /**
     * Adds an entry of a new load. A late full load comes between two stored ones, and the later of those then differs
     * from another load than before.
     *
     * @param restated takes an entry that the later load now needs, because its row no longer follows
     * @param redundant takes the later load's entry if its row now does follow
     */
    public void append(JournalEntry entry, Consumer<JournalEntry> restated, Consumer<JournalEntry> redundant) {
        if (!isOfFullLoad(entry)) {
            others.add(entry);
            return;
        }
        Position position = ledger.positionOfFullLoad(entry.arrival());
        JournalEntry displaced = listingAt(position);
        listings.put(position, entry);
        Position next = ledger.storedFullLoads().higher(position);
        if (next == null) {
            return;
        }
        JournalEntry following = listings.get(next);
        if (following == null) {
            following = new JournalEntry(next.arrival(), 0, displaced.statement());
            listings.put(next, following);
            restated.accept(following);
        } else if (following.statement().equals(entry.statement())) {
            listings.remove(next);
            redundant.accept(following);
        }
    }

    /** Whether the load's batch had a row for the member. */
    public boolean isInBatchOf(LoadRecord load) {
        return load.mode() == LoadMode.FULL
                ? listingAt(load.position()).statement() instanceof Statement.Listed
                : others.stream().anyMatch(entry -> entry.arrival() == load.arrival());
    }

    /** What the full load at this place says of the member. */
    public JournalEntry listingAt(Position fullLoad) {
        Map.Entry<Position, JournalEntry> latest = listings.floorEntry(fullLoad);
        return latest == null ? NEVER_LISTED : latest.getValue();
    }

    /**
     * What the active loads say. Full loads that cannot change the member's state are left out: that is all but the
     * first after a difference and the first after each other observation.
     */
    public MemberEvidence evidence() {
        List<Observation> observations = new ArrayList<>();
        List<Statement.Correction> corrections = new ArrayList<>();
        Tick inferredFrom = null;
        others.sort(BY_ARRIVAL);
        for (JournalEntry entry : others) {
            if (entry.statement() instanceof Statement.Inferred inferred) {
                if (inferredFrom == null || inferred.time().isBefore(inferredFrom)) {
                    inferredFrom = inferred.time();
                }
            } else if (ledger.isActive(entry.arrival())) {
                if (entry.statement() instanceof Statement.Correction correction) {
                    corrections.add(correction);
                } else {
                    observations.add(observation(entry, ledger));
                }
            }
        }
        Set<Position> telling = new HashSet<>();
        NavigableSet<Position> fullLoads = ledger.activeFullLoads();
        listings.keySet().forEach(difference -> telling.add(fullLoads.ceiling(difference)));
        observations.forEach(observation -> telling.add(fullLoads.ceiling(observation.position())));
        telling.remove(null);
        for (Position fullLoad : telling) {
            observations.add(observation(fullLoad, listingAt(fullLoad).statement()));
        }
        observations.sort(Observation.ORDER);
        return new MemberEvidence(observations, corrections, inferredFrom);
    }

    /** The observation that a row, or a full load's entry, makes for its own load. */
    public static Observation observation(JournalEntry entry, Ledger ledger) {
        return entry.statement() instanceof Statement.Row row
                ? new Observation(new Position(row.time(), entry.arrival()), entry.row(), row.values(), null)
                : observation(ledger.positionOfFullLoad(entry.arrival()), entry.statement());
    }

    private static Observation observation(Position fullLoad, Statement listing) {
        return listing instanceof Statement.Listed listed
                ? new Observation(fullLoad, 0, listed.values(), listed.ownTime())
                : new Observation(fullLoad, 0, null, null);
    }

    private static boolean isOfFullLoad(JournalEntry entry) {
        return entry.statement() instanceof Statement.Listed || entry.statement() instanceof Statement.Unlisted;
    }
}
