package dev.hindsight.load.guard;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.ExtractOrder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.turn.LoadInTurn;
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

    public void check(LoadPlan plan) {
        LoadInTurn load = plan.load();
        if (!load.turn().dimension().isPopulated() || load.settings().waives(LoadSettings.Waiver.MASS_UPDATE)) {
            return;
        }
        Definition definition = load.definition();
        var share = new Share(definition.guardsOf(load.feed()).maxUpdatePercent());
        List<Column> blank = mayHaveHadValues(plan) ? plan.batch().coverage().blank() : List.of();
        if (blank.isEmpty() && share.isAll()) {
            return;
        }
        int[] blankPositions = definition.positionsOf(blank);
        var hadValue = new long[blank.size()];
        var changed = new AtomicLong();
        var codec = new StatementCodec(definition);
        Tick time = definition.timeScale().cut(load.time());
        new FeedStates(load.turn(), chunks, load.before(), load.feed())
                .forEach(plan.work().cursor(), (task, member) -> {
                    List<Values> states = Stream.of(member.stateAt(time), member.stateObservedBefore(load.position()))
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
        FeedCensus census = FeedCensus.of(plan, load.time(), chunks);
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
    private boolean mayHaveHadValues(LoadPlan plan) {
        LoadInTurn load = plan.load();
        List<Column> blank = plan.batch().coverage().blank();
        if (blank.isEmpty() || plan.work().isEmpty()) {
            return false;
        }
        Dimension dimension = load.turn().dimension();
        Position previous = load.chain().active().lower(load.position());
        if (previous == null
                || !loads.findObservingBetween(
                                dimension.id(),
                                load.feed().id(),
                                previous.time().minus(ExtractOrder.MAX_AGE),
                                load.time())
                        .isEmpty()) {
            return true;
        }
        Load earlier =
                loads.findByArrival(dimension.id(), List.of(previous.arrival())).get(0);
        LoadDetails.OfFullLoad details = earlier.details().full();
        return earlier.rejected() > 0
                || details == null
                || !blank.stream().map(Column::id).allMatch(details.blankColumns()::contains);
    }
}
