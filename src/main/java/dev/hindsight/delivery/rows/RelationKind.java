package dev.hindsight.delivery.rows;

/** The SQL relations that a target can hold. */
public enum RelationKind {
    HISTORY,
    CURRENT,
    KEYS
}
