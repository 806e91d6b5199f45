package dev.hindsight.load.plan;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.PreviousLoad;
import dev.hindsight.load.stage.RepeatedRows;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.work.AffectedMembers;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.journal.Fingerprints;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Component;

/** Works out which members a staged batch makes it necessary to recompute, and what it says of each. */
@Component
public class Planner {

    private final AffectedMembers affectedMembers;
    private final Loads loads;
    private final TaskChunks chunks;
    private final MemberSizeLimit sizeLimit;
    private final MemoryBudget budget;
    private final Limits limits;
    private final Tuning tuning;

    Planner(
            AffectedMembers affectedMembers,
            Loads loads,
            TaskChunks chunks,
            MemberSizeLimit sizeLimit,
            MemoryBudget budget,
            Limits limits,
            Tuning tuning) {
        this.loads = loads;
        this.chunks = chunks;
        this.affectedMembers = affectedMembers;
        this.sizeLimit = sizeLimit;
        this.budget = budget;
        this.limits = limits;
        this.tuning = tuning;
    }

    /**
     * The load that a full load's unchanged rows can be left to. The new one must come last in its chain, and on a later tick
     * than that one, which must be active. The caller closes its fingerprints.
     */
    public Optional<PreviousLoad> previousLoad(Turn turn, Ledger ledger, Feed feed, Position position) {
        var load = LoadRecord.of(feed.id(), LoadMode.FULL, position);
        FullLoadChain chain = ledger.chainOf(load.feedId());
        return chain.activeBefore(load.position().time())
                .filter(previous -> previous.equals(chain.stored().last()))
                .map(previous -> new PreviousLoad(
                        new Fingerprints(turn.tables(), load.feedId(), chain, Optional.of(previous), tuning),
                        needed -> affectedMembers.ofFullLoad(turn, ledger, load, needed)));
    }

    /** Writes nothing. The caller closes the result. */
    public LoadPlan plan(PlanInput input) {
        var plan = new LoadPlan(input, tuning);
        return Closing.onFailure(plan, () -> fill(plan, input));
    }

    private LoadPlan fill(LoadPlan plan, PlanInput input) {
        try (var affected = new ExternalSorter(tuning)) {
            var rows = new MemberRows(
                    input.batch(),
                    input.settings(),
                    input.settings().duplicatesFor(input.source()),
                    input.definition(),
                    sizeLimit,
                    limits);
            if (input.load().mode() == LoadMode.FULL) {
                affectedMembers.ofFullLoad(input.turn(), input.before(), input.load(), affected::add);
                planFull(input, rows, affected, plan);
            } else {
                if (input.load().mode() == LoadMode.RELOAD) {
                    affectedMembers.ofReload(input.turn(), input.settings().feed(), affected::add);
                }
                new RowPlanner(input, plan).plan(rows, affected.sorted(), budget);
            }
            if (input.settings().feed().enriches()) {
                plan.unmatched = countUnmatched(input);
            }
            return plan;
        }
    }

    /** An enriching feed whose keys match nobody changes nothing, which would otherwise look like a quiet night. */
    private long countUnmatched(PlanInput input) {
        var stored = new StoredMembers(input.turn().tables());
        var unmatched = new AtomicLong();
        chunks.forEach(
                input.batch().members(),
                input.definition(),
                chunk -> unmatched.addAndGet(chunk.size() - stored.countReal(MemberTask.members(chunk))));
        return unmatched.get();
    }

    private void planFull(PlanInput input, MemberRows rows, ExternalSorter affected, LoadPlan plan) {
        FullLoadChain chain = input.chain();
        Position position = input.load().position();
        Optional<Position> stored = Optional.ofNullable(chain.stored().lower(position));
        Optional<Position> previous = chain.activeBefore(position.time());
        boolean sameLoad = previous.equals(stored);
        try (Fingerprints ofStored = fingerprints(input, stored);
                Fingerprints ofPrevious = fingerprints(input, sameLoad ? Optional.empty() : previous);
                var perhapsLiving = new ExternalSorter(tuning);
                var sincePrevious = new SincePrevious(
                        input,
                        previous.isPresent()
                                || loads.hasApplied(
                                        input.turn().dimension().id(),
                                        input.load().feedId()),
                        tuning)) {
            // A later full load can make a member live at this time, through its own time or as its only version.
            if (chain.active().higher(position) != null) {
                var members = new StoredMembers(input.turn().tables());
                if (input.definition().feeds().size() == 1) {
                    members.forThoseLiving(position.time(), input.definition().timeScale(), perhapsLiving::add);
                } else {
                    members.forThoseOfLoads(chain.arrivalsAfter(position), perhapsLiving::add);
                }
            }
            // The load whose place this one takes may have deleted members that no other full load has spoken of.
            if (chain.activeAt(position.time()).isPresent()
                    && previous.map(chain::holdsDeletes).orElse(true)) {
                new StoredMembers(input.turn().tables())
                        .forThoseOfFeed(input.settings().feed(), perhapsLiving::add);
            }
            if (chain.stored().higher(position) == null) {
                plan.cacheUpdate.follow(ofStored);
            }
            RepeatedRows repeated = input.batch().repeatedRows();
            var joined = new FullLoadPlanner.Joined(
                    repeated.skipped() == 0 ? ofStored.cursor() : repeated.ofOthers(),
                    sameLoad ? Optional.empty() : Optional.of(ofPrevious.cursor()),
                    affected.sorted(),
                    perhapsLiving.sorted());
            new FullLoadPlanner(input, plan).plan(rows, joined, sincePrevious, budget);
            plan.sincePrevious = sincePrevious.counts(chunks);
        }
    }

    private Fingerprints fingerprints(PlanInput input, Optional<Position> fullLoad) {
        return new Fingerprints(input.turn().tables(), input.load().feedId(), input.chain(), fullLoad, tuning);
    }
}
