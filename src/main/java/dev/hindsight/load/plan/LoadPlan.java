package dev.hindsight.load.plan;

import dev.hindsight.catalog.loads.EndCounts;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.load.report.UnmetEnd;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.recompute.work.WorkList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a staged batch means for its dimension: the members to recompute, and what the guards and the report need. */
public final class LoadPlan {

    private final LoadInTurn load;
    private final StagedBatch batch;
    private final LoadRecord record;
    private final WorkList work;
    private final ExternalSorter lacked;
    private final ExternalSorter lostToRejection;
    private final StatementReach reach = new StatementReach();
    private @Nullable Ledger after;
    private long members;
    private @Nullable EndCounts ends;
    private List<UnmetEnd> unmetEnds = List.of();

    public LoadPlan(LoadInTurn load, StagedBatch batch, LoadRecord record) {
        this.load = load;
        this.batch = batch;
        this.record = record;
        work = load.newWorkList();
        lacked = load.newSorter();
        lostToRejection = load.newSorter();
        members = batch.unchanged().count();
    }

    public LoadInTurn load() {
        return load;
    }

    public StagedBatch batch() {
        return batch;
    }

    /** The load as the ledger will have it. */
    public LoadRecord record() {
        return record;
    }

    /** The ledger with the load. */
    public Ledger after() {
        if (after == null) {
            after = load.before().with(record);
        }
        return after;
    }

    public WorkList work() {
        return work;
    }

    /** Members that may be living in the feed, and that the batch has no row for. */
    public ExternalSorter lacked() {
        return lacked;
    }

    /** Where the load replaces others: members that it may lack, or leave deleted, only because a row was rejected. */
    public ExternalSorter lostToRejection() {
        return lostToRejection;
    }

    public StatementReach reach() {
        return reach;
    }

    /** How many members the batch says something of. */
    public long members() {
        return members;
    }

    public void countMember() {
        members++;
    }

    /** Null if no row has an end. */
    public @Nullable EndCounts ends() {
        return ends;
    }

    /** The first overlaps and gaps. */
    public List<UnmetEnd> unmetEnds() {
        return unmetEnds;
    }

    void noteEnds(EndCounts counts, List<UnmetEnd> examples) {
        ends = counts;
        unmetEnds = examples;
    }
}
