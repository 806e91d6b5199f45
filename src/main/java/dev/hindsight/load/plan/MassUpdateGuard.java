package dev.hindsight.load.plan;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.ExtractOrder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import dev.hindsight.recompute.fold.FeedStates;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Refuses a full batch that blanks a column, or changes so many members that its extract is more likely broken. A row
 * that repeats what the feed last observed changes nothing, even where a correction shows other values. So only the
 * members that are to be recomputed are looked at.
 */
@Component
public class MassUpdateGuard {

    private static final String WAY_THROUGH = " If the extract is right, send allowMassUpdate=true.";

    private final TaskChunks chunks;
    private final Loads loads;

    MassUpdateGuard(TaskChunks chunks, Loads loads) {
        this.chunks = chunks;
        this.loads = loads;
    }

    public void check(PlanInput input, LoadPlan plan) {
        if (input.load().mode() != LoadMode.FULL
                || !input.turn().dimension().isPopulated()
                || input.settings().waives(LoadSettings.Waiver.MASS_UPDATE)) {
            return;
        }
        Definition definition = input.definition();
        var share = new Share(definition.guardsOf(input.settings().feed()).maxUpdatePercent());
        List<Column> blank =
                mayHaveHadValues(input, plan) ? input.batch().coverage().blank() : List.of();
        if (blank.isEmpty() && share.isAll()) {
            return;
        }
        int[] blankPositions = definition.positionsOf(blank);
        var hadValue = new long[blank.size()];
        var changed = new AtomicLong();
        var codec = new StatementCodec(definition);
        Tick time = definition.timeScale().cut(input.loadTime());
        new FeedStates(input.turn(), chunks, input.before(), input.settings().feed())
                .forEach(plan.work.cursor(), (task, member) -> {
                    List<Values> states = Stream.of(
                                    member.stateAt(time),
                                    member.stateObservedBefore(input.load().position()))
                            .flatMap(Optional::stream)
                            .toList();
                    boolean livesInBoth = states.size() == 2;
                    if (livesInBoth
                            && codec.decode(task.statements().get(0).bytes()) instanceof Statement.Listed listed
                            && listed.change() instanceof Patch values) {
                        changed.addAndGet(states.stream().anyMatch(values::changesNothingIn) ? 0 : 1);
                        Arrays.setAll(
                                hadValue,
                                column -> hadValue[column]
                                        + (states.stream().anyMatch(state -> state.get(blankPositions[column]) == null)
                                                ? 0
                                                : 1));
                    }
                });
        for (int column = 0; column < hadValue.length; column++) {
            if (hadValue[column] >= Share.FEW) {
                throw ErrorCode.MASS_UPDATE.problem(
                        "Column %s is null in every row, but %d of the batch's members had a value in it."
                                        .formatted(blank.get(column).name(), hadValue[column])
                                + WAY_THROUGH);
            }
        }
        FeedCensus census = FeedCensus.of(input, plan, input.loadTime(), chunks);
        if (!share.isAll()
                && changed.get() >= Share.FEW
                && share.isExceededBy(changed.get(), census.living(share.enoughLivingFor(changed.get())))) {
            throw ErrorCode.MASS_UPDATE.problem(
                    "The batch changes %d of the %d living members, and maxUpdatePercent is %s."
                                    .formatted(
                                            changed.get(),
                                            census.living(Long.MAX_VALUE),
                                            share.maxPercent().toPlainString())
                            + WAY_THROUGH);
        }
    }

    /**
     * Many extracts have a column that is always blank, and that must not cost a fold of every changed member each night.
     * Nobody has a value in it if the full load before was blank there too, spoke of all members, and is the feed's last word.
     */
    private boolean mayHaveHadValues(PlanInput input, LoadPlan plan) {
        List<Column> blank = input.batch().coverage().blank();
        if (blank.isEmpty() || plan.work.isEmpty()) {
            return false;
        }
        Dimension dimension = input.turn().dimension();
        Position previous = input.chain().active().lower(input.load().position());
        if (previous == null
                || !loads.findObservingBetween(
                                dimension.id(),
                                input.load().feedId(),
                                previous.time().minus(ExtractOrder.MAX_AGE),
                                input.loadTime())
                        .isEmpty()) {
            return true;
        }
        Load load =
                loads.findByArrival(dimension.id(), List.of(previous.arrival())).get(0);
        LoadDetails.OfFullLoad details = load.details().full();
        return load.rejected() > 0
                || details == null
                || !blank.stream().map(Column::id).allMatch(details.blankColumns()::contains);
    }
}
