package dev.hindsight.delivery.facts;

/**
 * Some of a table's facts.
 *
 * @param joined further tables of the {@code from} clause, each after a comma
 */
record FactScope(String joined, String condition) {

    static final FactScope ALL = new FactScope("", "true");

    static FactScope withoutKey(KeyedFacts facts) {
        return new FactScope("", facts.key() + " is null");
    }
}
