package dev.hindsight.query;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Opens a dimension at a revision for a reader. A reader takes no lock, so it never waits for a load. */
@Component
public class RevisionReader {

    private final Dimensions dimensions;
    private final Revisions revisions;
    private final JdbcTemplate jdbc;
    private final Sharding sharding;
    private final UrlValues urlValues;
    private final Tuning tuning;
    private final Clock clock;

    RevisionReader(
            Dimensions dimensions,
            Revisions revisions,
            DataSource dataSource,
            Sharding sharding,
            UrlValues urlValues,
            Tuning tuning,
            Clock clock) {
        this.tuning = tuning;
        this.dimensions = dimensions;
        this.revisions = revisions;
        this.jdbc = DimensionTables.connect(dataSource);
        this.sharding = sharding;
        this.urlValues = urlValues;
        this.clock = clock;
    }

    /** Starts over if the tables were altered or dropped under the reader. */
    public <T extends @Nullable Object> T read(String name, AtRevision at, Function<DimensionAtRevision, T> reader) {
        Dimension dimension = dimensions.require(name);
        while (true) {
            try {
                sharding.awaitVisible(jdbc, dimension.id(), dimension.revision());
                Instant now = dimension.now(clock);
                return reader.apply(new DimensionAtRevision(
                        dimension, revision(dimension, at, now), now, dimension.tables(jdbc, sharding), tuning));
            } catch (DataAccessException failure) {
                if (Failures.asProblem(failure).code() == ErrorCode.UNAVAILABLE) {
                    throw failure;
                }
                Dimension latest = dimensions.require(name);
                if (latest.id() == dimension.id() && latest.definition().equals(dimension.definition())) {
                    throw failure;
                }
                dimension = latest;
            }
        }
    }

    /** Opens another dimension as it was at the time that a request asks of the first. */
    public DimensionAtRevision openBeside(DimensionAtRevision first, AtRevision at, String name) {
        Optional<Instant> time = Optional.ofNullable(at.knownAt())
                .map(knownAt -> timeOf(knownAt, first.definition(), first.now()))
                .or(() -> Optional.ofNullable(at.revision())
                        .flatMap(number -> revisions
                                .findNumbered(first.dimension().id(), List.of(number))
                                .stream()
                                .findFirst())
                        .map(Revision::madeAt));
        DimensionAtRevision latest = read(name, new AtRevision(null, null), Function.identity());
        return time.map(then -> latest.at(revisionKnownAt(latest.dimension(), then)))
                .orElse(latest);
    }

    private Instant timeOf(String knownAt, Definition definition, Instant now) {
        return definition.timeScale().ofQuery(urlValues.when("knownAt", knownAt, definition, now));
    }

    /** Before it was declared, a dimension was as empty as at its first revision. */
    private long revisionKnownAt(Dimension dimension, Instant time) {
        return revisions
                .findKnownAt(dimension.id(), time)
                .map(known -> Math.min(known.number(), dimension.revision()))
                .orElse(0L);
    }

    private long revision(Dimension dimension, AtRevision at, Instant now) {
        if (at.knownAt() != null && at.revision() != null) {
            throw ErrorCode.INVALID_PARAMETER.problem("Give revision or knownAt, not both.");
        }
        if (at.knownAt() != null) {
            return revisionKnownAt(dimension, timeOf(at.knownAt(), dimension.definition(), now));
        }
        long revision = Objects.requireNonNullElse(at.revision(), dimension.revision());
        if (revision < 0 || revision > dimension.revision()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "revision is " + revision + ", and the dimension's latest is " + dimension.revision() + ".");
        }
        return revision;
    }
}
