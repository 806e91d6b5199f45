package dev.hindsight.query.audit;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.query.DefinitionHistory;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.journal.Journal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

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
        requireNoForgottenReload(reading);
        Ledger ledger = ledgers.at(reading.dimension(), reading.revision());
        Definition then = definitions.rulesAt(reading.dimension(), reading.revision());
        List<JournalEntry> journal = new Journal(reading.tables(), then).readAt(reading.revision(), member, ledger);
        String name = reading.dimension().name();
        return new VersionOrigins(name, then, member, ledger, journal, new StoredParents(name, then, this));
    }

    /** A horizon keeps no state for the loads that a reload had set aside. */
    private void requireNoForgottenReload(DimensionAtRevision reading) {
        Dimension dimension = reading.dimension();
        if (reading.revision() < dimension.horizonRevision()) {
            Ledger then = ledgers.at(dimension, dimension.horizonRevision());
            long reload = IntStream.rangeClosed(1, dimension.lastFeedId())
                    .mapToLong(then::lastReload)
                    .max()
                    .orElse(0);
            if (reading.revision() < reload) {
                throw ErrorCode.FORGOTTEN.problem(
                        "Origins in %s are known from revision %d on, since the horizon has taken what that reload replaced."
                                .formatted(dimension.name(), reload));
            }
        }
    }
}
