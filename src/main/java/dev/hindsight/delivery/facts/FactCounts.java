package dev.hindsight.delivery.facts;

/**
 * What a run did to one column of facts, or a dry run would do.
 *
 * @param filled had null or -1, and got a version's key
 * @param rekeyed had another key, and got a version's or -1
 * @param unknown are missed by a lookup, whether or not they changed
 */
public record FactCounts(long filled, long rekeyed, long unknown) {

    static final FactCounts NONE = new FactCounts(0, 0, 0);

    FactCounts plus(FactCounts other) {
        return new FactCounts(filled + other.filled, rekeyed + other.rekeyed, unknown + other.unknown);
    }
}
