package dev.hindsight.source;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.source.declared.SourceLoads;
import dev.hindsight.source.read.Run;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Keeps today's rows from being stored as those of a day that the source has already moved on from. */
@Component
record BackdateGuard(SourceLoads sourceLoads, Ledgers ledgers) {

    /** @param dimension as it is in the run's turn */
    void check(Run run, Dimension dimension) {
        if (run.source().readsByDate()
                || run.readsThePresent()
                || Boolean.TRUE.equals(run.options().allowBackdate())) {
            return;
        }
        TimeScale scale = dimension.definition().timeScale();
        run.businessDate()
                .ifPresent(date -> activeLoadAfter(date, run, dimension).ifPresent(later -> {
                    throw ErrorCode.PAST_UNREADABLE.problem(
                            "The source can only be read as it is now, and load %d has already read it for %s. This run would store today's rows as those of %s. Load a file from that day, or use a query with :businessDate. If the source really holds that day's rows, send allowBackdate=true."
                                    .formatted(
                                            later.id(),
                                            scale.dayOf(Objects.requireNonNull(later.effectiveAt())),
                                            date));
                }));
    }

    private Optional<Load> activeLoadAfter(LocalDate date, Run run, Dimension dimension) {
        Ledger ledger = ledgers.of(dimension);
        try (Stream<Load> later = sourceLoads.findAppliedFrom(
                dimension.id(),
                run.feed().id(),
                dimension.definition().timeScale().startOf(date.plusDays(1)),
                run.lastReload(ledger))) {
            // The feed may have had a source of the other kind before.
            return later.filter(load -> (load.mode() == LoadMode.MERGE) == run.pullsMerges())
                    .filter(load -> load.ledgerRecord().filter(ledger::isActive).isPresent())
                    .findFirst();
        }
    }
}
