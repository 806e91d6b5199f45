package dev.hindsight.query;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
                return reader.apply(open(
                        new DimensionAtRevision(
                                dimension, dimension.revision(), now, dimension.tables(jdbc, sharding), tuning),
                        at));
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

    /** Opens a dimension that the first one follows, directly or not, as it stood together with that one. */
    public DimensionAtRevision openBeside(DimensionAtRevision first, AtRevision at, String name) {
        DimensionAtRevision latest = read(name, new AtRevision(null, null), Function.identity());
        return timeOfParents(first, at)
                .map(then ->
                        latest.at(revisionKnownAt(latest.dimension(), then)).requireRemembered())
                .orElse(latest);
    }

    /**
     * Opens the parent of each reference as it stood together with its child: when the revision that was asked for was made, at
     * {@code knownAt}, or else now.
     */
    public List<DimensionAtRevision> parentsOf(DimensionAtRevision child, List<Reference> references, AtRevision at) {
        Dimension own = child.dimension();
        // One statement reads all parents, so that it sees the whole of a commit or nothing of it.
        Map<String, Dimension> parents = dimensions.findAllById(dimensions.findIds(Set.copyOf(own.parents()))).stream()
                .collect(Collectors.toMap(Dimension::name, Function.identity()));
        Optional<Instant> time = timeOfParents(child, at);
        return references.stream()
                .map(reference -> {
                    if (reference.leadsToItself()) {
                        return child;
                    }
                    Dimension parent = Optional.ofNullable(parents.get(reference.dimension()))
                            .orElseThrow(Dimensions::dropped);
                    sharding.awaitVisible(jdbc, parent.id(), parent.revision());
                    long revision =
                            time.map(then -> revisionKnownAt(parent, then)).orElse(parent.revision());
                    return new DimensionAtRevision(parent, revision, child.now(), parent.tables(jdbc, sharding), tuning)
                            .requireRemembered();
                })
                .toList();
    }

    /** The child may have been revised since it was opened. Its parents are then read as they were just before that. */
    private Optional<Instant> timeOfParents(DimensionAtRevision child, AtRevision at) {
        Dimension own = child.dimension();
        Map<Long, Instant> madeAt =
                revisions.findNumbered(own.id(), List.of(child.revision(), child.revision() + 1)).stream()
                        .collect(Collectors.toMap(Revision::number, Revision::madeAt));
        return Stream.of(
                        Optional.ofNullable(at.revision()).map(madeAt::get),
                        Optional.ofNullable(at.knownAt()).map(text -> timeOf(text, own.definition(), child.now())),
                        Optional.ofNullable(madeAt.get(child.revision() + 1))
                                .map(next -> next.minus(1, ChronoUnit.MICROS)))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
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

    private DimensionAtRevision open(DimensionAtRevision latest, AtRevision at) {
        Dimension dimension = latest.dimension();
        if (at.knownAt() != null && at.revision() != null) {
            throw ErrorCode.INVALID_PARAMETER.problem("Give revision or knownAt, not both.");
        }
        if (at.knownAt() != null) {
            Instant time = latest.remembered("knownAt", timeOf(at.knownAt(), dimension.definition(), latest.now()));
            return latest.at(revisionKnownAt(dimension, time));
        }
        long revision = Objects.requireNonNullElse(at.revision(), dimension.revision());
        if (revision < 0 || revision > dimension.revision()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "revision is " + revision + ", and the dimension's latest is " + dimension.revision() + ".");
        }
        return latest.at(revision).requireRemembered();
    }
}
