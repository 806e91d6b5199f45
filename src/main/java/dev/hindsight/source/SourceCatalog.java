package dev.hindsight.source;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.LoadFailure;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.source.declared.Source;
import dev.hindsight.source.declared.SourceDefinition;
import dev.hindsight.source.declared.SourceLoads;
import dev.hindsight.source.declared.Sources;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Declares sources, and tells how they stand. */
@Service
record SourceCatalog(
        Sources sources,
        SourceLoads sourceLoads,
        Dimensions dimensions,
        Connections connections,
        UrlValues urlValues,
        TransactionTemplate transactions,
        Clock clock) {

    /** Declares or replaces the feed's source, and says whether it is new. */
    boolean define(Dimension dimension, Feed feed, SourceDefinition definition) {
        Instant firstRun = preview(dimension.definition(), feed, definition).nextRun();
        DatabaseKind database = databaseOf(definition);
        return dimensions.unlessDropped(
                dimension,
                () -> transactions.execute(status -> {
                    long afterLoadId = sourceLoads.findHighestId(dimension.id(), feed.id());
                    int inserted = sources.insertIfAbsent(
                            dimension.id(), feed.id(), afterLoadId, StoredJson.write(definition));
                    sources.lock(dimension.id(), feed.id())
                            .ifPresent(source -> source.define(definition, database, firstRun));
                    return inserted == 1;
                }));
    }

    /** Makes every check that declaring does, and tells how the source would stand if it were new. */
    SourceReport preview(Definition dimension, Feed feed, SourceDefinition definition) {
        definition.check(databaseOf(definition));
        checkLoadOptions(dimension, feed, definition);
        Instant firstRun = definition.schedule() == null
                ? null
                : new Schedule(definition.schedule(), dimension.timeZone()).after(clock.instant());
        return new SourceReport(feed.name(), definition, firstRun, null);
    }

    SourceReport report(Dimension dimension, Feed feed) {
        Source source = sources.require(dimension, feed);
        Optional<SourceReport.LastRun> withLoad = sourceLoads
                .findLastEnded(dimension.id(), feed.id(), source.afterLoadId())
                .map(load -> new SourceReport.LastRun(
                        load.id(),
                        SourceReport.RunStatus.valueOf(load.state().name()),
                        load.finishedAt(),
                        load.failure()
                                .map(LoadFailure::detail)
                                .or(() -> source.flagFailureOf(load.id()))
                                .orElse(null)));
        SourceReport.LastRun lastRun = source.polledAt()
                .filter(time -> withLoad.map(SourceReport.LastRun::finishedAt)
                        .filter(time::isBefore)
                        .isEmpty())
                .map(time -> new SourceReport.LastRun(null, SourceReport.RunStatus.UNCHANGED, time, null))
                .or(() -> withLoad)
                .orElse(null);
        return new SourceReport(feed.name(), source.definition(), source.nextRun(), lastRun);
    }

    private DatabaseKind databaseOf(SourceDefinition definition) {
        return connections
                .require(definition.connection(), ErrorCode.INVALID_DEFINITION)
                .kind();
    }

    /** Refuses load options that do not go together now, since a scheduled run would have nobody to tell. */
    private void checkLoadOptions(Definition dimension, Feed feed, SourceDefinition definition) {
        LoadOptions options = LoadOptions.in(LoadOptions.given(definition).put("feed", feed.name()));
        try {
            LoadSettings.of(options, dimension, urlValues);
        } catch (Problem unfit) {
            throw ErrorCode.INVALID_DEFINITION.problem(unfit.detail());
        }
    }
}
