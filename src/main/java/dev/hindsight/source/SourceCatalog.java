package dev.hindsight.source;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.LoadFailure;
import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.SqlDialect;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Declares sources, and tells how they stand. */
@Service
class SourceCatalog {

    private final Sources sources;
    private final Dimensions dimensions;
    private final Loads loads;
    private final Connections connections;
    private final TransactionTemplate transactions;
    private final Clock clock;

    SourceCatalog(
            Sources sources,
            Dimensions dimensions,
            Loads loads,
            Connections connections,
            TransactionTemplate transactions,
            Clock clock) {
        this.sources = sources;
        this.dimensions = dimensions;
        this.loads = loads;
        this.connections = connections;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Says whether the dimension had no source before. */
    boolean define(Dimension dimension, SourceDefinition definition) {
        SqlDialect dialect = connections
                .require(definition.connection(), ErrorCode.INVALID_DEFINITION)
                .dialect();
        definition.check(dialect);
        Instant firstRun = definition.schedule() == null
                ? null
                : new Schedule(definition.schedule(), dimension.definition().timeZone()).after(clock.instant());
        try {
            return Objects.requireNonNull(transactions.execute(status -> {
                boolean created = sources.insertIfAbsent(dimension.id(), StoredJson.write(definition)) == 1;
                sources.lock(dimension.id()).ifPresent(source -> source.define(definition, dialect, firstRun));
                return created;
            }));
        } catch (DataIntegrityViolationException conflict) {
            throw dimensions.existsById(dimension.id()) ? conflict : Dimensions.dropped();
        }
    }

    SourceReport report(Dimension dimension) {
        Source source = sources.require(dimension);
        SourceReport.LastRun lastRun = Optional.ofNullable(source.lastLoadId())
                .flatMap(id -> loads.find(dimension.id(), id))
                .map(load -> new SourceReport.LastRun(
                        load.id(),
                        LoadReport.Status.valueOf(load.state().name()),
                        load.finishedAt(),
                        load.failure().map(LoadFailure::detail).orElse(source.flagFailure())))
                .orElse(null);
        return new SourceReport(source.definition(), source.nextRun(), lastRun);
    }
}
