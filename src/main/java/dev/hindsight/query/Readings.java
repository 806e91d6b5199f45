package dev.hindsight.query;

import dev.hindsight.api.Arguments;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.platform.Failures;
import dev.hindsight.store.Dimension;
import dev.hindsight.store.Dimensions;
import dev.hindsight.store.Engine;
import dev.hindsight.store.Revisions;
import dev.hindsight.store.Tables;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Opens readings. They take no lock, so they never wait for a load. */
@Component
public class Readings {

    private final Dimensions dimensions;
    private final Revisions revisions;
    private final JdbcTemplate jdbc;
    private final Engine engine;
    private final Arguments arguments;
    private final Clock clock;

    Readings(
            Dimensions dimensions,
            Revisions revisions,
            DataSource dataSource,
            Engine engine,
            Arguments arguments,
            Clock clock) {
        this.dimensions = dimensions;
        this.revisions = revisions;
        this.jdbc = Tables.connect(dataSource);
        this.engine = engine;
        this.arguments = arguments;
        this.clock = clock;
    }

    /** Starts over if the tables were altered or dropped under the reader. */
    public <T extends @Nullable Object> T read(String name, AtRevision at, Function<Reading, T> reader) {
        Dimension dimension = dimensions.require(name);
        while (true) {
            try {
                engine.awaitVisible(jdbc, dimension);
                Instant now = dimension.now(clock);
                return reader.apply(new Reading(
                        dimension, revision(dimension, at, now), now, new Tables(jdbc, engine, dimension.id())));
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

    private long revision(Dimension dimension, AtRevision at, Instant now) {
        if (at.knownAt() != null && at.revision() != null) {
            throw ErrorCode.INVALID_PARAMETER.problem("Give revision or knownAt, not both.");
        }
        if (at.knownAt() != null) {
            Definition definition = dimension.definition();
            Instant time = definition.timeScale().ofQuery(arguments.when("knownAt", at.knownAt(), definition, now));
            // Before it was declared, a dimension was as empty as at its first revision.
            return revisions
                    .findKnownAt(dimension.id(), time)
                    .map(known -> Math.min(known.number(), dimension.revision()))
                    .orElse(0L);
        }
        long revision = Objects.requireNonNullElse(at.revision(), dimension.revision());
        if (revision < 0 || revision > dimension.revision()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "revision is " + revision + ", and the dimension's latest is " + dimension.revision() + ".");
        }
        return revision;
    }
}
