package dev.hindsight.recompute.resume;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.FeedEnd;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.ExtractOrder;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.resume.Resumption;
import dev.hindsight.model.LoadMode;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.recompute.fold.ChangeMaker;
import dev.hindsight.recompute.follow.ParentReader;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.recompute.work.TaskChunks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/**
 * The shortcut for a load that comes after everything else of its feed. Its members are carried on from their last
 * versions, at a cost that does not grow with their past, and are not folded from their journals. This class decides
 * whether a load qualifies, and finds the few loads that are in its way.
 */
@Component
public class Resuming {

    /** With more loads than this in its way, a load is late, and its members are all folded whole. */
    private static final int MAX_LATER_LOADS = 100;

    private final Loads loads;
    private final TaskChunks chunks;
    private final Shortcuts shortcuts;

    Resuming(Loads loads, TaskChunks chunks, Shortcuts shortcuts) {
        this.loads = loads;
        this.chunks = chunks;
        this.shortcuts = shortcuts;
    }

    /** Gives a step for each chunk of the job. It makes the changes of the members that it can resume, and returns the others. */
    public UnaryOperator<List<MemberTask>> start(
            Turn turn, RecomputeJob job, ChangeMaker changes, ParentReader parents) {
        if (!shortcuts.resuming()
                || !(job.cause() instanceof RecomputeJob.Applying applying)
                || !onlyAdds(applying.load(), job)) {
            return UnaryOperator.identity();
        }
        long dimension = turn.dimension().id();
        LoadRecord load = applying.load();
        Instant earliest = applying.reach().orAt(load.position().time()).earliest();
        FeedEnd end = loads.findEnd(dimension, load.feedId());
        List<Loads.Later> later = later(dimension, applying, earliest, end);
        // A full load says something of every member, also of those that it has no entry for.
        if (later.size() > MAX_LATER_LOADS || later.stream().anyMatch(other -> other.mode() == LoadMode.FULL)) {
            return UnaryOperator.identity();
        }
        List<Long> inTheWay = new ArrayList<>();
        later.forEach(other -> inTheWay.add(other.arrival()));
        inTheWay.addAll(importsReached(dimension, applying, earliest, job.ledger()));
        inTheWay.addAll(perhapsMissedByAnExtract(dimension, applying));
        Optional<Instant> latestEarlier = end.isAfter(earliest)
                ? loads.findLatestTimeUpTo(dimension, load.feedId(), earliest)
                : Optional.ofNullable(end.latestTime());
        var resumption = new Resumption(job.definition(), job.ledger(), load, latestEarlier.orElse(earliest));
        return new MemberResumer(job, load, inTheWay, resumption, chunks, changes, parents)::resume;
    }

    /** Whether the load only adds to its feed's timelines, and those are the members' own. */
    private static boolean onlyAdds(LoadRecord load, RecomputeJob job) {
        return Resumption.isPossibleIn(load.feedId(), job.definition())
                && switch (load.mode()) {
                    case INCREMENTAL -> true;
                    case FULL -> {
                        FullLoadChain without =
                                job.ledger().with(load.asReverted()).chainOf(load.feedId());
                        yield without.stored().last().equals(load.position())
                                && without.activeAt(load.position().time()).isEmpty();
                    }
                    case RELOAD, CORRECTION, IMPORT, MERGE -> false;
                };
    }

    /** The loads with a row that may come after one of the new load's, by time or by sequence. */
    private List<Loads.Later> later(long dimension, RecomputeJob.Applying applying, Instant earliest, FeedEnd end) {
        int feed = applying.load().feedId();
        Limit limit = Limit.of(MAX_LATER_LOADS + 1);
        List<Loads.Later> later = new ArrayList<>();
        // Of two rows with one date, the one without a sequence comes first, whichever arrived first.
        if (applying.reach().anyWithoutSequence() && end.reaches(earliest)) {
            later.addAll(loads.findLaterOrSequencedAt(dimension, feed, earliest, limit));
        } else if (end.isAfter(earliest)) {
            later.addAll(loads.findLater(dimension, feed, earliest, limit));
        }
        applying.reach()
                .lowestSequence()
                .filter(end::reaches)
                .ifPresent(lowest -> later.addAll(loads.findWithSequenceFrom(dimension, feed, lowest.bytes(), limit)));
        return later;
    }

    /**
     * The imports that have rows from the time of the load's first change on. A version that starts there may take the key
     * of such a row, which only the member's journal tells.
     */
    private List<Long> importsReached(long dimension, RecomputeJob.Applying applying, Instant earliest, Ledger ledger) {
        if (!ledger.mayHaveActive(LoadMode.IMPORT)) {
            return List.of();
        }
        Instant from = applying.reach().earliestHint().filter(earliest::isAfter).orElse(earliest);
        return loads
                .findObservingBetween(dimension, applying.load().feedId(), from, StatementReach.AFTER_ALL_ROWS)
                .stream()
                .filter(ledger::isImport)
                .toList();
    }

    /** The loads whose changes an extract may lack, so that its rows go {@linkplain ExtractOrder before theirs}. */
    private List<Long> perhapsMissedByAnExtract(long dimension, RecomputeJob.Applying applying) {
        LoadRecord load = applying.load();
        Instant time = load.position().time();
        return load.isFull() && applying.reach().earliestHint().isPresent()
                ? loads.findObservingBetween(dimension, load.feedId(), time.minus(ExtractOrder.MAX_AGE), time)
                : List.of();
    }
}
