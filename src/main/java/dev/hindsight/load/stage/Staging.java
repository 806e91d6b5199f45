package dev.hindsight.load.stage;

import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.load.row.RowStatements;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.recompute.work.MemberSizeLimit;
import org.springframework.stereotype.Component;

/** Sorts what a batch's rows say by member, and then hands that out member by member. */
@Component
public class Staging {

    private final Loads loads;
    private final MemberSizeLimit sizeLimit;
    private final MemoryBudget budget;
    private final Limits limits;

    Staging(Loads loads, MemberSizeLimit sizeLimit, MemoryBudget budget, Limits limits) {
        this.loads = loads;
        this.sizeLimit = sizeLimit;
        this.budget = budget;
        this.limits = limits;
    }

    /** Reads all of the load's rows. */
    public StagedBatch stage(LoadInTurn load, RowStatements statements) {
        BatchStager stager = start(load, statements);
        load.source().read(stager.spec(), stager::add);
        return stager.finish(StagedBatch.Unchanged.NONE);
    }

    /** Starts a batch whose rows the caller reads itself. */
    public BatchStager start(LoadInTurn load, RowStatements statements) {
        return new BatchStager(
                load,
                statements,
                new FeedConventions(loads, load.turn().dimension().id(), load.settings()),
                limits);
    }

    public MemberRows byMember(LoadInTurn load, StagedBatch batch, MemberRules rules) {
        return new MemberRows(load, batch, rules, sizeLimit, budget, limits);
    }
}
