package dev.hindsight.recompute.write;

import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.recompute.fold.FoldedMember;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.store.change.MemberVersions;

/** Where a recomputation's results go: to the database, or to whoever only wants to look at them. */
public interface ChangeSink {

    /** Takes the task's own statements, which go into the journal whatever they turn out to mean. */
    default void addStatements(MemberTask task) {}

    /** Takes what they change in the entries of other loads. */
    default void addRepairs(FoldedMember member) {}

    /** Takes a change with the rows that it was computed from. */
    void addVersions(MemberChange change, MemberVersions stored);

    /** The connection is not needed for a while, so what has been added can be written meanwhile. */
    default void lendConnection() {}

    default boolean isWriting() {
        return false;
    }

    /** Waits until the connection is free again. */
    default void reclaimConnection() {}
}
