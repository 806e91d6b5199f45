package dev.hindsight.model;

/** What a load's rows say, and what it says of the members that it lacks. */
public enum LoadMode {
    /** Each row holds at its own time, else at the load's. Nothing is said of other members. */
    INCREMENTAL,
    /** A whole extract at the load's time. Other members are deleted. */
    FULL,
    /** Every earlier load of its feed is set aside, and the rows then hold as an incremental load's do. */
    RELOAD,
    /** Each row holds over a range, whatever other loads say. */
    CORRECTION,
    /**
     * The rows are the versions of an existing history table, with their surrogate keys. They hold as an incremental
     * load's do.
     */
    IMPORT,
    /** Each row says that its member is the same thing as another. It changes no version, and belongs to no feed. */
    MERGE
}
