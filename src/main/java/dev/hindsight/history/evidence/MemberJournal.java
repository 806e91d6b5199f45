package dev.hindsight.history.evidence;

import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One member's journal, read through the ledger. */
public final class MemberJournal {

    private static final Comparator<JournalEntry> BY_ARRIVAL =
            Comparator.comparingLong(JournalEntry::arrival).thenComparingLong(JournalEntry::row);

    private final Ledger ledger;
    private final Map<Integer, Listings> listingsByFeed = new TreeMap<>();
    private final List<JournalEntry> others = new ArrayList<>();

    public MemberJournal(Ledger ledger, List<JournalEntry> entries) {
        this.ledger = ledger;
        for (JournalEntry entry : entries) {
            if (entry.statement() instanceof Statement.Listing) {
                listingsOf(entry.feedId()).addStored(entry);
            } else {
                addOther(entry);
            }
        }
    }

    /** Adds an entry of the load that is being applied. */
    public Optional<JournalEdit> add(JournalEntry entry) {
        if (entry.statement() instanceof Statement.Listing) {
            return listingsOf(entry.feedId()).addNew(entry);
        }
        addOther(entry);
        return Optional.empty();
    }

    /** Whether the load's batch had a row for the member. */
    public boolean isInBatchOf(LoadRecord load) {
        return load.isFull()
                ? listingsOf(load.feedId()).at(load.position()) instanceof Statement.Listed
                : others.stream().anyMatch(entry -> entry.arrival() == load.arrival());
    }

    /** The surrogate keys that came with the load, active or not. */
    public Set<SurrogateKey> keysImportedBy(LoadRecord load) {
        Set<SurrogateKey> keys = new HashSet<>();
        for (JournalEntry entry : others) {
            if (entry.arrival() == load.arrival() && entry.statement() instanceof Statement.ImportedKeys imported) {
                imported.keys().forEach(key -> keys.add(key.key()));
            }
        }
        return keys;
    }

    /** All that the active loads say of the member. */
    public MemberEvidence evidence() {
        others.sort(BY_ARRIVAL);
        List<JournalEntry> active = new ArrayList<>(others.size());
        others.stream().filter(this::isActive).forEach(active::add);
        List<MemberEvidence.OfFeed> feeds = new ArrayList<>(listingsByFeed.size());
        listingsByFeed.forEach((feedId, listings) -> feeds.add(evidenceOf(feedId, listings, active)));
        return new MemberEvidence(feeds, inferredAt(active), importedKeys(active), ledger.horizon(), forgotten(active));
    }

    /** An entry that a lookup inferred belongs to no load, so no revert or reload takes it back. */
    public boolean isActive(JournalEntry entry) {
        return (entry.statement() instanceof Statement.Inferred && !ledger.isImport(entry.arrival()))
                || ledger.isActive(entry.feedId(), entry.arrival());
    }

    private static MemberEvidence.OfFeed evidenceOf(int feedId, Listings listings, List<JournalEntry> active) {
        List<JournalEntry> rows = new ArrayList<>();
        List<Statement.Correction> corrections = new ArrayList<>();
        for (JournalEntry entry : active) {
            if (entry.feedId() == feedId && entry.statement() instanceof Statement.Timed) {
                rows.add(entry);
            } else if (entry.feedId() == feedId && entry.statement() instanceof Statement.Correction correction) {
                corrections.add(correction);
            }
        }
        return new MemberEvidence.OfFeed(
                feedId, fromHorizonOn(listings.among(RowOrder.observations(rows))), corrections);
    }

    /** An entry from before the horizon may stay because later full loads repeat it, or for its sequence. */
    private static List<Observation> fromHorizonOn(List<Observation> all) {
        for (Observation start : all) {
            if (start.kind() == Observation.Kind.AT_HORIZON) {
                return Stream.concat(
                                Stream.of(start),
                                all.stream().filter(next -> next.date().isAfter(start.date())))
                        .toList();
            }
        }
        return all;
    }

    private static Statement.@Nullable AtHorizon forgotten(List<JournalEntry> active) {
        for (JournalEntry entry : active) {
            if (entry.statement() instanceof Statement.AtHorizon atHorizon) {
                return atHorizon;
            }
        }
        return null;
    }

    private static List<Tick> inferredAt(List<JournalEntry> active) {
        List<Tick> times = new ArrayList<>(0);
        for (JournalEntry entry : active) {
            if (entry.statement() instanceof Statement.Inferred inferred) {
                times.add(inferred.time());
            }
        }
        times.sort(null);
        return times;
    }

    /** A key that was imported twice goes by its later row. */
    private static List<ImportedKey> importedKeys(List<JournalEntry> active) {
        Map<SurrogateKey, ImportedKey> keys = new LinkedHashMap<>();
        for (JournalEntry entry : active) {
            if (entry.statement() instanceof Statement.ImportedKeys imported) {
                imported.keys().forEach(key -> keys.put(key.key(), key));
            }
        }
        return keys.isEmpty()
                ? List.of()
                : keys.values().stream()
                        .sorted(Comparator.comparing(ImportedKey::start))
                        .toList();
    }

    /** A feed with a row for the member has listings too: its full loads delete the member by lacking it. */
    private void addOther(JournalEntry entry) {
        others.add(entry);
        if (entry.statement() instanceof Statement.Timed) {
            listingsOf(entry.feedId());
        }
    }

    private Listings listingsOf(int feedId) {
        return listingsByFeed.computeIfAbsent(feedId, feed -> new Listings(ledger.chainOf(feed)));
    }
}
