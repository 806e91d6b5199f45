package dev.hindsight.delivery.rows;

/** The SQL relations that a target can hold. */
public enum RelationKind {
    HISTORY,
    CURRENT,
    KEYS,
    LATEST,
    HIERARCHY;

    /** Whether it has a row for every key that was ever issued, and so never loses one. */
    public boolean hasEveryKey() {
        return this == KEYS || this == LATEST;
    }
}
