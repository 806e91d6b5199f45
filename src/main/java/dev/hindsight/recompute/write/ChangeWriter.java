package dev.hindsight.recompute.write;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.Listings;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.recompute.fold.FoldedMember;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.OverwriteWriter;
import dev.hindsight.store.change.VersionWriter;
import dev.hindsight.store.journal.JournalWriter;

/** Writes a recomputation's results on another thread, while that computes the next. */
public final class ChangeWriter implements ChangeSink, AutoCloseable {

    private final BackgroundSteps steps;
    private final JournalWriter journal;
    private final VersionWriter versions;
    private final OverwriteWriter overwrites;
    private final int feedId;
    private final long arrival;

    public ChangeWriter(Turn turn, RecomputeJob job) {
        Definition definition = job.definition();
        steps = job.work().isShort() ? BackgroundSteps.onCallersThread() : new BackgroundSteps();
        journal = new JournalWriter(turn.tables(), definition, steps);
        versions = new VersionWriter(turn.tables(), definition, turn.nextRevision(), turn.time(), steps);
        overwrites = new OverwriteWriter(turn.tables(), definition, turn.nextRevision(), steps);
        feedId = job.feedId();
        arrival = turn.nextRevision();
    }

    @Override
    public void addStatements(MemberTask task) {
        for (MemberTask.EncodedStatement statement : task.newStatements()) {
            journal.add(task.member(), feedId, arrival, statement.row(), statement.bytes());
        }
    }

    @Override
    public void addRepairs(FoldedMember folded) {
        MemberKey member = folded.task().member();
        for (Listings.Repair repair : folded.repairs()) {
            if (repair instanceof Listings.Repair.Restate) {
                journal.add(member, repair.entry());
            } else {
                journal.remove(member, repair.entry());
            }
        }
    }

    @Override
    public void addVersions(MemberChange change, MemberVersions stored) {
        versions.add(change);
        overwrites.add(change, stored);
    }

    @Override
    public void lendConnection() {
        journal.send();
        versions.send();
        overwrites.send();
    }

    @Override
    public boolean isWriting() {
        return !steps.areDone();
    }

    @Override
    public void reclaimConnection() {
        steps.await();
    }

    public long widestRow() {
        return Math.max(journal.widestRow(), Math.max(versions.widestRow(), overwrites.widestRow()));
    }

    @Override
    public void close() {
        steps.close();
    }
}
