package dev.hindsight.load.report;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.LoadDetails;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.platform.ProblemBody;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Puts load reports together: the load's row, the counts of its revisions, and its standing in the ledger. */
@Component
public class LoadReports {

    private final Loads loads;
    private final Ledgers ledgers;
    private final Revisions revisions;

    LoadReports(Loads loads, Ledgers ledgers, Revisions revisions) {
        this.ledgers = ledgers;
        this.loads = loads;
        this.revisions = revisions;
    }

    public Load require(Dimension dimension, long id) {
        return loads.find(dimension.id(), id)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.problem("Dimension " + dimension.name() + " has no load " + id
                        + ". GET its loads to see which it has."));
    }

    public LoadReport of(Dimension dimension, Load load) {
        return of(dimension, List.of(load)).get(0);
    }

    public List<LoadReport> of(Dimension dimension, List<Load> page) {
        return of(dimension, page, Long.MAX_VALUE);
    }

    /** The report as it was when the load had just finished. */
    public LoadReport firstAnswer(Dimension dimension, Load load) {
        return of(dimension, List.of(load), Objects.requireNonNullElse(load.revision(), Long.MAX_VALUE))
                .get(0);
    }

    private List<LoadReport> of(Dimension dimension, List<Load> page, long atRevision) {
        Ledger ledger = ledgers.at(dimension, atRevision);
        List<Long> numbers = page.stream()
                .flatMap(load -> Stream.of(load.revision(), load.revertedRevision()))
                .filter(Objects::nonNull)
                .toList();
        Map<Long, Revision> made = revisions.findNumbered(dimension.id(), numbers).stream()
                .collect(Collectors.toMap(Revision::number, Function.identity()));
        return page.stream()
                .map(load -> {
                    Optional<Long> arrival = load.ledgerRecord().map(LoadRecord::arrival);
                    Optional<Revision> own = arrival.map(made::get);
                    Effect effect = own.map(Revision::effect).orElseGet(() -> Effect.leavingAlone(load.batchMembers()));
                    boolean active = load.ledgerRecord().map(ledger::isActive).orElse(false);
                    return of(
                            dimension,
                            load,
                            status(load, active),
                            effect,
                            own.map(Revision::followers).orElse(List.of()),
                            made.get(load.revertedRevision()));
                })
                .toList();
    }

    public static LoadReport.Status status(Load load, boolean active) {
        return load.state() == Load.State.APPLIED && !active
                ? LoadReport.Status.SUPERSEDED
                : LoadReport.Status.valueOf(load.state().name());
    }

    public static LoadReport of(
            Dimension dimension,
            Load load,
            LoadReport.Status status,
            Effect effect,
            List<FollowerEffect> followers,
            @Nullable Revision revert) {
        TimeScale scale = dimension.definition().timeScale();
        Instant effectiveAt = load.effectiveAt();
        String phase = Objects.requireNonNullElse(load.phase(), Spelling.of(LoadProgress.Phase.WAITING));
        LoadDetails details = load.details();
        LoadDetails.OfFullLoad full = details.full();
        return new LoadReport(
                load.id() == 0 ? null : load.id(),
                dimension.name(),
                load.mode(),
                load.feedName(dimension.definition()),
                load.origin(),
                status,
                effectiveAt == null ? null : scale.showLoadTime(effectiveAt).toString(),
                load.receivedAt(),
                load.finishedAt(),
                load.revision(),
                load.rows(),
                load.suppressed(),
                load.rejected(),
                load.holdsDeletes(),
                effect.members(),
                effect.versions(),
                followers,
                details.unmatched(),
                details.merges(),
                details.keys(),
                details.ends(),
                full == null ? null : full.supersedes(),
                full == null ? null : full.sincePrevious(),
                load.label(),
                load.loadedBy(),
                load.isUnderWay() ? new LoadReport.Progress(phase, load.rows()) : null,
                load.failure()
                        .map(failure -> ProblemBody.of(failure.asProblem()))
                        .orElse(null),
                revert == null
                        ? null
                        : new LoadReport.Revert(
                                revert.number(),
                                revert.madeAt(),
                                revert.madeBy(),
                                revert.effect().members(),
                                revert.effect().versions(),
                                revert.followers()),
                null,
                null,
                null);
    }
}
