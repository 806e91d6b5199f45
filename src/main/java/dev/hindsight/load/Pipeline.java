package dev.hindsight.load;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.plan.LostHistoryGuard;
import dev.hindsight.load.plan.MassDeleteGuard;
import dev.hindsight.load.plan.MassUpdateGuard;
import dev.hindsight.load.plan.PlanInput;
import dev.hindsight.load.plan.Planner;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.load.stage.PreviousLoad;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Guards;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.store.erasure.ErasedKeys;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** What a load does in its turn: stage, plan, guard, and then recompute. A dry run is the same, with a last step that writes nothing. */
@Component
class Pipeline {

    private final Loads loads;
    private final Ledgers ledgers;
    private final Planner planner;
    private final LostHistoryGuard lostHistoryGuard;
    private final MassDeleteGuard massDeleteGuard;
    private final MassUpdateGuard massUpdateGuard;
    private final Recomputer recomputer;
    private final Staging staging;
    private final Tuning tuning;

    Pipeline(
            Loads loads,
            Ledgers ledgers,
            Planner planner,
            LostHistoryGuard lostHistoryGuard,
            MassDeleteGuard massDeleteGuard,
            MassUpdateGuard massUpdateGuard,
            Recomputer recomputer,
            Staging staging,
            Tuning tuning) {
        this.tuning = tuning;
        this.loads = loads;
        this.ledgers = ledgers;
        this.planner = planner;
        this.lostHistoryGuard = lostHistoryGuard;
        this.massDeleteGuard = massDeleteGuard;
        this.massUpdateGuard = massUpdateGuard;
        this.recomputer = recomputer;
        this.staging = staging;
    }

    /** Every refusal of the batch is decided here. The caller closes the result. */
    PreparedLoad prepare(Turn turn, LoadRequest request, LoadProgress progress) {
        LoadSettings settings = request.settings().under(turn.definition());
        progress.enter(LoadProgress.Phase.READING);
        var position =
                new Position(settings.timeAt(turn.time(), turn.definition().timeScale()), turn.nextRevision());
        Supplier<Ledger> ledger = SingletonSupplier.of(() -> ledgers.of(turn.dimension()));
        StagedBatch batch = settings.mode() == LoadMode.FULL
                ? stageFull(
                        turn,
                        settings,
                        request,
                        planner.previousLoad(turn, ledger.get(), settings.feed(), position),
                        progress)
                : staging.stage(turn, settings, request.rows(), Optional.empty(), progress);
        return Closing.onFailure(batch, () -> {
            progress.enter(LoadProgress.Phase.COMPARING);
            if (settings.mode() == LoadMode.INCREMENTAL && batch.summary().rows() <= tuning.fewRows()) {
                turn.expectFewRows();
            }
            requireSameTable(turn, settings, request);
            LoadRecord load = LoadRecord.of(settings.feed().id(), settings.mode(), position);
            if (settings.mode() == LoadMode.FULL && batch.summary().hasUnreadableKey()) {
                load = load.holdingDeletes();
            }
            var input = new PlanInput(turn, settings, request.rows(), batch, load, ledger.get());
            LoadPlan plan = planner.plan(input);
            return Closing.onFailure(plan, () -> guard(input, plan));
        });
    }

    RecomputeResult apply(PreparedLoad prepared, LoadProgress progress) {
        progress.enter(LoadProgress.Phase.WRITING);
        Turn turn = prepared.input().turn();
        return prepared.job()
                .map(job -> {
                    prepared.plan()
                            .cacheUpdate()
                            .write(turn.tables(), prepared.input().load());
                    RecomputeResult result = recomputer.apply(turn, job);
                    if (prepared.input().load().mode() == LoadMode.IMPORT) {
                        var erasedKeys = new ErasedKeys(turn.tables());
                        erasedKeys.addUnknownMembers(
                                prepared.input().batch().importedKeys().ofUnknownMembers(), turn.nextRevision());
                        erasedKeys.reviveImported(turn.nextRevision());
                    }
                    return result;
                })
                .orElseGet(prepared::unchanged);
    }

    RecomputeResult preview(PreparedLoad prepared, ChangePreview sample) {
        return prepared.job()
                .map(job -> recomputer.preview(prepared.input().turn(), job, sample))
                .orElseGet(prepared::unchanged);
    }

    private StagedBatch stageFull(
            Turn turn,
            LoadSettings settings,
            LoadRequest request,
            Optional<PreviousLoad> previous,
            LoadProgress progress) {
        try {
            return staging.stage(turn, settings, request.rows(), previous, progress);
        } finally {
            previous.ifPresent(load -> load.fingerprints().close());
        }
    }

    private PreparedLoad guard(PlanInput input, LoadPlan plan) {
        LoadRecord load = input.load();
        Definition definition = input.turn().definition();
        boolean isRepeated = load.mode() == LoadMode.FULL
                && input.before()
                        .chainOf(load.feedId())
                        .activeAt(load.position().time())
                        .isPresent();
        if (isRepeated
                && definition.guardsOf(input.settings().feed()).repeatedSnapshot() == Guards.RepeatedSnapshot.IGNORE) {
            return new PreparedLoad(input, plan, Optional.empty(), Optional.empty());
        }
        lostHistoryGuard.check(input, plan);
        massDeleteGuard.check(input, plan);
        massUpdateGuard.check(input, plan);
        var reason = new RecomputeJob.Applying(
                load, plan.members(), plan.reach(), input.batch().importedKeys().highest());
        Optional<Long> supersedes = input.superseded()
                .map(other -> loads.findByArrival(input.turn().dimension().id(), List.of(other.arrival()))
                        .get(0)
                        .id());
        return new PreparedLoad(
                input,
                plan,
                Optional.of(new RecomputeJob(definition, input.before().with(load), plan.work(), reason)),
                supersedes);
    }

    /** Another table's delete would remove the member that happens to have the same key. */
    private void requireSameTable(Turn turn, LoadSettings settings, LoadRequest request) {
        Optional<String> table = request.rows().table();
        if (table.isEmpty() || !request.namedTables().isEmpty() || settings.mode() == LoadMode.RELOAD) {
            return;
        }
        long dimension = turn.dimension().id();
        if (!loads.hasEventsOf(dimension, settings.feed().id(), table.get())) {
            loads.findAnyTable(dimension, settings.feed().id()).ifPresent(earlier -> {
                throw ErrorCode.WRONG_TABLE.problem(
                        "These events are of table %s, and the feed's earlier ones of %s. Send them to their own dimension. If the table was only renamed, name it with table=."
                                .formatted(Excerpt.quoted(table.get()), Excerpt.quoted(earlier)));
            });
        }
    }
}
