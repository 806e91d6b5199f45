package dev.hindsight.delivery.rows;

/** How much of a relation a run writes. */
public enum Extent {
    /** The rows that have changed, and the keys of those that have gone. */
    CHANGES,
    /** Every row. Whatever else the table has is gone. */
    WHOLE
}
