package dev.hindsight.delivery;

/** The SQL relations that a target can hold. */
enum TargetRelation {
    HISTORY,
    CURRENT,
    KEYS
}
