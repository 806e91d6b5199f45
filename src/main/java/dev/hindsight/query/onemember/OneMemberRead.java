package dev.hindsight.query.onemember;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.platform.Failures;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.revision.LatestVersionQuery;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * Finds a member's version in one round trip instead of three, in a dimension that has not changed since it was last
 * read. Whatever it does not find is left to the plain way, which alone decides on refusals.
 */
@Component
public class OneMemberRead {

    private static final int MAX_DIMENSIONS = 100;

    /** For a definition and its widest row together, so that an answer needs no share of the memory budget. */
    private static final long MAX_WEIGHT = 128 * 1024;

    public record Wanted(MemberKey member, Instant time) {}

    /** Reads what a request asks for, by the dimension's types and time zone. */
    public interface Request {
        Wanted under(Definition definition, Instant now);
    }

    private record Known(Dimension dimension, LatestVersionQuery query) {}

    private final Map<String, Known> byName = new ConcurrentHashMap<>();
    private final Clock clock;

    OneMemberRead(Clock clock) {
        this.clock = clock;
    }

    public Optional<VersionJson> find(String name, Request request) {
        Known known = byName.get(name);
        if (known == null) {
            return Optional.empty();
        }
        Optional<VersionJson> version = find(known, request);
        if (version.isEmpty()) {
            byName.remove(name, known);
        }
        return version;
    }

    public void remember(DimensionAtRevision reading) {
        Dimension dimension = reading.dimension();
        if (reading.tables().sharding().isSharded() || dimension.weight() + reading.maxWeightOf(1) > MAX_WEIGHT) {
            return;
        }
        if (byName.size() >= MAX_DIMENSIONS) {
            byName.clear();
        }
        var query = new LatestVersionQuery(
                reading.tables(), dimension.definition(), dimension.revision(), dimension.revisedAt());
        byName.put(dimension.name(), new Known(dimension, query));
    }

    private Optional<VersionJson> find(Known known, Request request) {
        Definition definition = known.dimension().definition();
        Instant now = known.dimension().now(clock);
        try {
            Wanted wanted = request.under(definition, now);
            return known.query()
                    .validAt(wanted.member(), wanted.time())
                    .map(new VersionPresenter(definition, now)::version);
        } catch (Problem | DataAccessException failure) {
            // Either may come of a definition or tables that are gone. Only an outage is not worth a second try.
            if (Failures.asProblem(failure).code() == ErrorCode.UNAVAILABLE) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
