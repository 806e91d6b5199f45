package dev.hindsight.query.onemember;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.query.AtRevision;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.revision.LatestVersionQuery;
import dev.hindsight.store.revision.RowBatch;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/**
 * The shortcut that finds a member's version in one round trip instead of three, in a dimension that has not changed since
 * it was last read. Whatever it does not find is left to the plain way, which alone decides on refusals.
 */
@Component
public class OneMemberRead {

    private static final int MAX_DIMENSIONS = 100;

    /** The most heap for a definition and its widest row together, so that an answer needs no share of the memory budget. */
    private static final long MAX_WEIGHT = 128 * 1024;

    public record Wanted(MemberKey member, Instant time) {}

    /** Reads what a request asks for, by the dimension's types and time zone. */
    public interface Request {
        Wanted under(Definition definition, Instant now);
    }

    private record Known(Dimension dimension, LatestVersionQuery query) {}

    private final boolean isOn;
    private final Clock clock;
    private final ConcurrentLruCache<String, Optional<Known>> byName;

    OneMemberRead(Shortcuts shortcuts, Dimensions dimensions, JdbcTemplate jdbc, Sharding sharding, Clock clock) {
        // A cluster's workers do not share the coordinator's snapshot, so no one statement can check the revision
        // there.
        isOn = shortcuts.oneMemberRead() && !sharding.isSharded();
        this.clock = clock;
        byName = new ConcurrentLruCache<>(
                MAX_DIMENSIONS,
                name -> Optional.of(dimensions.require(name))
                        .filter(dimension ->
                                dimension.weight() + RowBatch.maxWeightOf(dimension.definition(), dimension.widestRow())
                                        <= MAX_WEIGHT)
                        .map(dimension -> new Known(
                                dimension,
                                new LatestVersionQuery(
                                        dimension.tables(jdbc, sharding),
                                        dimension.revision(),
                                        dimension.revisedAt()))));
    }

    public Optional<VersionJson> find(String name, AtRevision at, Request request) {
        if (!isOn || !at.isLatest()) {
            return Optional.empty();
        }
        Optional<VersionJson> version = Optional.empty();
        try {
            version = byName.get(name).flatMap(known -> find(known, request));
        } catch (Problem | DataAccessException failure) {
            // Either may come of a definition or tables that are gone. Only an outage is not worth a second try.
            if (Failures.asProblem(failure).code() == ErrorCode.UNAVAILABLE) {
                throw failure;
            }
        }
        if (version.isEmpty()) {
            byName.remove(name);
        }
        return version;
    }

    private Optional<VersionJson> find(Known known, Request request) {
        Definition definition = known.dimension().definition();
        Instant now = known.dimension().now(clock);
        Wanted wanted = request.under(definition, now);
        if (known.dimension().hasForgotten(wanted.time())) {
            return Optional.empty();
        }
        return known.query()
                .validAt(wanted.member(), wanted.time())
                .map(new VersionPresenter(definition, now)::version);
    }
}
