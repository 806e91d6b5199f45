package dev.hindsight.recompute.fold;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.journal.Journal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads members' journals for a fold, together with all of the ledger that the fold will ask for. */
public final class JournalReader implements TaskChunks.BoundedReader<Map<MemberKey, List<JournalEntry>>> {

    private final Journal journal;
    private final Ledger ledger;
    private final SqlFragment mattering;

    /** @param skippedLoads the arrivals of loads whose stored entries are of no interest */
    public JournalReader(DimensionTables tables, Definition definition, Ledger ledger, List<Long> skippedLoads) {
        this.ledger = ledger;
        journal = new Journal(tables, definition);
        mattering = journal.mattering(ledger, skippedLoads);
    }

    @Override
    public Optional<Map<MemberKey, List<JournalEntry>>> read(List<MemberKey> members, long maxWeight) {
        Optional<Map<MemberKey, List<JournalEntry>>> entries = journal.read(members, mattering, maxWeight);
        // The ledger reads a feed's chain on first use, which must not be during the fold: a writer has the connection
        // then.
        entries.stream()
                .flatMap(read -> read.values().stream())
                .flatMap(List::stream)
                .mapToInt(JournalEntry::feedId)
                .distinct()
                .forEach(ledger::chainOf);
        return entries;
    }
}
