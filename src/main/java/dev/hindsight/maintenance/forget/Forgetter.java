package dev.hindsight.maintenance.forget;

import dev.hindsight.catalog.CautiousClock;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.HorizonMoved;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.history.forget.Compaction;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.Tick;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.erasure.MemberRemoval;
import dev.hindsight.store.forget.ExpiringMembers;
import dev.hindsight.store.forget.OldRevisions;
import dev.hindsight.store.journal.MemoPages;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Moves a dimension's horizon, and removes whatever held only before it. */
@Service
public class Forgetter {

    private final Recomputer recomputer;
    private final Followers followers;
    private final Expiry expiry;
    private final Ledgers ledgers;
    private final Loads loads;
    private final Revisions revisions;
    private final RejectedRows rejectedRows;
    private final StoredFailures failures;
    private final CautiousClock clock;
    private final ApplicationEventPublisher events;
    private final Tuning tuning;

    Forgetter(
            Recomputer recomputer,
            Followers followers,
            Expiry expiry,
            Ledgers ledgers,
            Loads loads,
            Revisions revisions,
            RejectedRows rejectedRows,
            StoredFailures failures,
            CautiousClock clock,
            ApplicationEventPublisher events,
            Tuning tuning) {
        this.recomputer = recomputer;
        this.followers = followers;
        this.expiry = expiry;
        this.ledgers = ledgers;
        this.loads = loads;
        this.revisions = revisions;
        this.rejectedRows = rejectedRows;
        this.failures = failures;
        this.clock = clock;
        this.events = events;
        this.tuning = tuning;
    }

    /** Tells what {@link #forget} would do. Nothing of the turn is stored. */
    public Forgotten preview(Turn turn, LocalDate before) {
        turn.undoAtEnd();
        return step(turn, before, (job, rewrite) -> {
            Effect effect = recomputer.preview(turn, job, change -> {}).effect();
            return answer(turn, rewrite, effect, followers.preview(turn));
        });
    }

    public Forgotten forget(Turn turn, LocalDate before, String caller) {
        return step(turn, before, (job, rewrite) -> {
            Effect effect =
                    turn.dimension().isPopulated() ? recomputer.apply(turn, job).effect() : Effect.NONE;
            if (effect.versions().added() > 0
                    && turn.definition().followedReferences().isEmpty()) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "Nothing was forgotten, since some members' versions are not what their loads give. Run verify and rebuild first.");
            }
            removeTraces(turn, job, rewrite);
            Revision made = followers.revise(turn, Revision.Cause.FORGET, null, caller, effect);
            try (var past = new FollowersPast(tuning)) {
                past.empty(turn, rewrite.rewritten());
            }
            failures.forgetValues(turn);
            return answer(turn, rewrite, effect, made.followers());
        });
    }

    private Forgotten step(Turn turn, LocalDate before, BiFunction<RecomputeJob, JournalRewrite, Forgotten> work) {
        Dimension dimension = turn.dimension();
        requirePossible(turn, before);
        if (before.equals(dimension.horizonDay())) {
            return new Forgotten(before, 0, 0, dimension.revision(), List.of());
        }
        Instant horizon = turn.definition().timeScale().startOf(before);
        long revisionThen = revisions
                .findKnownAt(dimension.id(), horizon)
                .map(Revision::number)
                .orElse(0L);
        try (WorkList members = recomputer.newWorkList(turn)) {
            if (expiry.reachesEveryone(turn, horizon)) {
                new StoredMembers(turn.tables()).forAll(members::add);
            } else {
                expiry.forMembers(turn, ledgers.of(dimension), horizon, revisionThen, members::add);
            }
            Tick earlier =
                    dimension.horizon().map(turn.definition().timeScale()::cut).orElse(null);
            dimension.forgetBefore(before, revisionThen);
            Ledger ledger = ledgers.of(dimension);
            // The compaction asks about loads while the writer is busy, so it gets them all first.
            ledger.readAll(IntStream.rangeClosed(1, dimension.lastFeedId()));
            try (var rewrite = new JournalRewrite(new Compaction(turn.definition(), earlier, ledger), tuning)) {
                return work.apply(new RecomputeJob(turn.definition(), ledger, members, null, rewrite), rewrite);
            }
        }
    }

    private void requirePossible(Turn turn, LocalDate before) {
        LocalDate earlier = turn.dimension().horizonDay();
        if (earlier != null && before.isBefore(earlier)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "before is " + before + ", and the horizon is " + earlier + " already. It never moves back.");
        }
        if (turn.definition().timeScale().startOf(before).isAfter(clock.now())) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "before is " + before
                            + ", which has not begun by the service's clock or by the database's. A horizon is never in the future.");
        }
    }

    private void removeTraces(Turn turn, RecomputeJob job, JournalRewrite rewrite) {
        Dimension dimension = turn.dimension();
        DimensionTables tables = turn.tables();
        Instant horizon = dimension.horizon().orElseThrow();
        rewrite.gone()
                .forChunks(tuning.chunkMembers(), new MemberRemoval(tables, turn.nextRevision())::removeWithoutTrace);
        var old = new OldRevisions(tables);
        job.work().cursor().forChunks(tuning.chunkMembers(), members -> {
            old.removeRows(members, tables.scale().cut(horizon), dimension.oldestRevision());
            old.emptyUnknownValues(members, turn.definition().attributes());
        });
        if (rewrite.changesFullLoads()) {
            MemoPages.dropAll(tables);
        }
        MemoPages.dropBegunBefore(horizon, tables);
        rejectedRows.forgetBefore(horizon, dimension);
        events.publishEvent(new HorizonMoved(dimension.id(), horizon, rewrite::gone));
        loads.notePartlyForgotten(dimension.id(), rewrite.fixedLoads());
        new ExpiringMembers(tables).index();
    }

    private static Forgotten answer(Turn turn, JournalRewrite rewrite, Effect effect, List<FollowerEffect> followed) {
        Dimension dimension = turn.dimension();
        return new Forgotten(
                Objects.requireNonNull(dimension.horizonDay()),
                rewrite.countWithoutVersions(),
                effect.versions().removed(),
                dimension.revision(),
                followed);
    }
}
