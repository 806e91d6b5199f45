package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.ScratchTable;
import java.util.List;

/**
 * Some of a table's facts.
 *
 * @param joined further tables of the {@code from} clause, each after a comma
 */
record FactScope(String joined, String condition) {

    static final FactScope ALL = new FactScope("", "true");

    /** The facts that {@link KeyedFacts#joinsTo} joins to a scratch table. */
    static List<FactScope> joinedTo(ScratchTable changes, String filter, KeyedFacts facts) {
        return facts.joinsTo(changes, filter).stream()
                .map(join -> new FactScope(", " + changes.name(), join))
                .toList();
    }

    static FactScope withoutKey(KeyedFacts facts) {
        return new FactScope("", facts.key() + " is null");
    }
}
