package dev.hindsight.load;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.load.mode.Mode;
import dev.hindsight.load.mode.PlannedLoad;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.fold.RecomputeResult;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.StoredMembers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** What a load does in its turn: its mode plans it, and then its members are recomputed. A dry run writes no version in that last step. */
@Component
class Pipeline {

    private final Map<LoadMode, Mode> modes;
    private final Ledgers ledgers;

    private final Recomputer recomputer;
    private final TaskChunks chunks;
    private final Tuning tuning;

    Pipeline(List<Mode> modes, Ledgers ledgers, Recomputer recomputer, TaskChunks chunks, Tuning tuning) {
        this.modes = modes.stream().collect(Collectors.toMap(Mode::name, Function.identity()));
        this.ledgers = ledgers;

        this.recomputer = recomputer;
        this.chunks = chunks;
        this.tuning = tuning;
    }

    /** Every refusal of the batch is decided here. The caller closes the result. */
    PreparedLoad prepare(Turn turn, LoadRequest request, LoadProgress progress) {
        progress.enter(LoadProgress.Phase.READING);
        var load = new LoadInTurn(turn, request.settings(), request.rows(), progress, ledgers, tuning);
        return Closing.onFailure(load, () -> {
            PlannedLoad planned =
                    Objects.requireNonNull(modes.get(load.settings().mode())).plan(load);
            return new PreparedLoad(planned, load.feed().enriches() ? countUnmatched(planned.plan()) : null);
        });
    }

    RecomputeResult apply(PreparedLoad prepared) {
        prepared.load().progress().enter(LoadProgress.Phase.WRITING);
        if (prepared.planned().isIgnored()) {
            return prepared.unchanged();
        }
        prepared.planned().writeFirst();
        RecomputeResult result = recomputer.apply(prepared.load().turn(), jobOf(prepared.planned()));
        prepared.planned().writeTheRest();
        return result;
    }

    RecomputeResult preview(PreparedLoad prepared, ChangePreview sample) {
        if (prepared.planned().isIgnored()) {
            return prepared.unchanged();
        }
        prepared.planned().writeFirst();
        return recomputer.preview(prepared.load().turn(), jobOf(prepared.planned()), sample);
    }

    private RecomputeJob jobOf(PlannedLoad planned) {
        LoadPlan plan = planned.plan();
        var reason =
                new RecomputeJob.Applying(plan.record(), plan.members(), plan.reach(), planned.highestImportedKey());
        return new RecomputeJob(plan.load().turn().definition(), plan.after(), plan.work(), reason);
    }

    /** An enriching feed whose keys match nobody changes nothing, which would otherwise look like a quiet night. */
    private long countUnmatched(LoadPlan plan) {
        var stored = new StoredMembers(plan.load().turn().tables());
        var unmatched = new AtomicLong();
        chunks.forEach(
                plan.batch().members(),
                plan.load().definition(),
                chunk -> unmatched.addAndGet(
                        chunk.size() - stored.real(MemberTask.members(chunk)).size()));
        return unmatched.get();
    }
}
