package dev.hindsight.load;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.Ledger;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.history.Position;
import dev.hindsight.load.plan.MassDeleteGuard;
import dev.hindsight.load.plan.Planner;
import dev.hindsight.load.report.Heartbeat;
import dev.hindsight.load.stage.BatchStager;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.model.Definition;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.When;
import dev.hindsight.output.ChangePreview;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.recompute.AffectedMembers;
import dev.hindsight.recompute.RecomputeJob;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.WorkList;
import dev.hindsight.store.Fingerprints;
import dev.hindsight.store.Journal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a load does in its turn: read and sort, compare, recompute. A dry run is the same, stopped before it writes. */
@Component
class Pipeline {

    /** @param active whether the load counts, now that it is made */
    record Result(Load.State state, boolean active, Load.Contents contents, Effect effect) {}

    private final Loads loads;
    private final Recomputer recomputer;
    private final AffectedMembers neighbours;
    private final UrlValues urlValues;
    private final Limits limits;
    private final Tuning tuning;

    Pipeline(
            Loads loads,
            Recomputer recomputer,
            AffectedMembers neighbours,
            UrlValues urlValues,
            Limits limits,
            Tuning tuning) {
        this.loads = loads;
        this.recomputer = recomputer;
        this.neighbours = neighbours;
        this.urlValues = urlValues;
        this.limits = limits;
        this.tuning = tuning;
    }

    @Nullable
    When effectiveAt(LoadOptions options, Definition definition, Instant now) {
        return options.effectiveAt() == null
                ? null
                : urlValues.when("effectiveAt", options.effectiveAt(), definition, now);
    }

    /** @param preview takes the changes of a dry run; null for a real load */
    Result run(Turn turn, LoadRequest request, Heartbeat.Pulse pulse, @Nullable ChangePreview preview) {
        try (var staged = new ExternalSorter(tuning);
                WorkList work = recomputer.newWorkList()) {
            return new Run(turn, request, pulse, preview, staged, work).run();
        }
    }

    private final class Run {

        private final Turn turn;
        private final LoadRequest request;
        private final Heartbeat.Pulse pulse;
        private final @Nullable ChangePreview preview;
        private final ExternalSorter staged;
        private final WorkList work;
        private final BatchStager batch;
        private final Ledger before;
        private final LoadRecord load;
        private final boolean repeatsSnapshot;

        Run(
                Turn turn,
                LoadRequest request,
                Heartbeat.Pulse pulse,
                @Nullable ChangePreview preview,
                ExternalSorter staged,
                WorkList work) {
            this.turn = turn;
            this.request = request;
            this.pulse = pulse;
            this.preview = preview;
            this.staged = staged;
            this.work = work;
            LoadOptions options = request.options();
            batch = new BatchStager(
                    turn, options, effectiveAt(options, turn.definition(), turn.time()), limits, staged);
            before = loads.ledger(turn.dimension());
            load = new LoadRecord(options.modeOrDefault(), new Position(batch.loadTime(), turn.nextRevision()), false);
            repeatsSnapshot = load.mode() == LoadMode.FULL
                    && before.hasActiveFullLoadAt(turn.definition().timeScale().cut(batch.loadTime()));
        }

        Result run() {
            pulse.enter(Heartbeat.Phase.READING);
            batch.read(request.source(), pulse::read);
            pulse.enter(Heartbeat.Phase.COMPARING);
            if (repeatsSnapshot && turn.definition().repeatedSnapshot() == Definition.RepeatedSnapshot.IGNORE) {
                return ignore();
            }
            long members = load.mode() == LoadMode.FULL ? planFull() : planner().planRows(rows(), load.mode());
            Load.Contents contents = batch.contents(members);
            Ledger after = before.with(load);
            var job = new RecomputeJob(
                    turn.definition(), after, work, new RecomputeJob.Subject(load, members, appends(contents)));
            pulse.enter(Heartbeat.Phase.WRITING);
            Effect effect = preview == null ? recomputer.apply(turn, job) : recomputer.preview(turn, job, preview);
            return new Result(Load.State.APPLIED, after.isActive(load.arrival()), contents, effect);
        }

        private Result ignore() {
            MemberRows rows = rows();
            for (MemberKey member; (member = rows.cursor().peek()) != null; ) {
                rows.take(member);
            }
            long members = rows.finish();
            return new Result(Load.State.IGNORED, false, batch.contents(members), Effect.leavingAlone(members));
        }

        private long planFull() {
            Position position = load.position();
            var journal = new Journal(turn.tables(), turn.definition());
            try (var stored = new Fingerprints(
                            turn.tables(),
                            journal,
                            before,
                            before.storedFullLoads().lower(position),
                            tuning);
                    var affected = new ExternalSorter(tuning)) {
                neighbours.forAffected(turn, before, position, affected::add);
                Planner planner = planner();
                long members = planner.planFull(
                        rows(), stored, affected, before.activeFullLoads().higher(position) != null);
                if (preview == null && isLastFullLoad() && stored.isDigestStale(members)) {
                    Fingerprints.writeDigest(
                            turn.tables(), load.arrival(), out -> planner.forFingerprints(rows(), out));
                }
                return members;
            }
        }

        private boolean appends(Load.Contents contents) {
            boolean replacesNothing = switch (load.mode()) {
                case INCREMENTAL -> true;
                case FULL -> isLastFullLoad() && !repeatsSnapshot;
                case RELOAD, CORRECTION -> false;
            };
            return replacesNothing
                    && loads.findLatestTime(turn.dimension().id())
                            .filter(contents.earliest()::isBefore)
                            .isEmpty();
        }

        private boolean isLastFullLoad() {
            return before.storedFullLoads().higher(load.position()) == null;
        }

        private Planner planner() {
            boolean guarded = (load.mode() == LoadMode.FULL || load.mode() == LoadMode.RELOAD)
                    && !request.options().allowsMassDelete();
            Instant time = load.mode() == LoadMode.FULL ? batch.loadTime() : turn.time();
            return new Planner(turn, batch, tuning, work, guarded ? new MassDeleteGuard(turn, time, tuning) : null);
        }

        private MemberRows rows() {
            return new MemberRows(staged, request.options().duplicatesFor(request.source()), turn.definition(), limits);
        }
    }
}
