package dev.hindsight.query.audit;

import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.query.DefinitionHistory;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.journal.Journal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Works out members' origins for one request, in its dimension and in those that it follows, all as of one time. */
final class OriginReader {

    private final Function<String, DimensionAtRevision> parentNamed;
    private final Ledgers ledgers;
    private final DefinitionHistory definitions;
    private final Map<String, DimensionAtRevision> opened = new HashMap<>();

    OriginReader(
            DimensionAtRevision reading,
            Function<String, DimensionAtRevision> parentNamed,
            Ledgers ledgers,
            DefinitionHistory definitions) {
        this.parentNamed = parentNamed;
        this.ledgers = ledgers;
        this.definitions = definitions;
        opened.put(reading.dimension().name(), reading);
    }

    DimensionAtRevision open(String dimension) {
        return opened.computeIfAbsent(dimension, parentNamed);
    }

    VersionOrigins of(DimensionAtRevision reading, MemberKey member) {
        definitions.requireTodaysRules(reading, member);
        Ledger ledger = ledgers.at(reading.dimension(), reading.revision());
        Definition then = definitions.rulesAt(reading.dimension(), reading.revision());
        List<JournalEntry> journal = new Journal(reading.tables(), then).readAt(reading.revision(), member, ledger);
        String name = reading.dimension().name();
        return new VersionOrigins(name, then, member, ledger, journal, new StoredParents(name, then, this));
    }
}
