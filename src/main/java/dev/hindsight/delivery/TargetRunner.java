package dev.hindsight.delivery;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.delivery.facts.FactReport;
import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationKind;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Service;

/** Brings targets up to date, and notes how that went. It takes no turn, so no load ever waits for it. */
@Service
class TargetRunner {

    /** Each run holds a connection to the target, and a page of rows. */
    private static final int RUNS_PER_CONNECTION = 3;

    /** Revisions with these causes change rows or columns in ways that a comparison of two revisions does not show. */
    private static final Set<Revision.Cause> REWRITES =
            Set.of(Revision.Cause.ERASE, Revision.Cause.REDEFINE, Revision.Cause.REBUILD, Revision.Cause.FORGET);

    /**
     * An erasure changes the revision that is being read, so a run that one overtakes starts again. Its last attempt
     * commits all the same, since erasures that kept coming would otherwise never reach the table.
     */
    private static final int MAX_ATTEMPTS = 3;

    /** Following the clock scans the versions, so it is done at most so often. */
    private static final Duration CLOCK_PAUSE = Duration.ofSeconds(5);

    private final Targets targets;
    private final Revisions revisions;
    private final RevisionReader reader;
    private final JdbcDestinations destinations;
    private final StoredFailures failures;
    private final FollowSettings settings;
    private final Shortcuts shortcuts;
    private final MeterRegistry meters;
    private final Clock clock;
    private final Map<String, Semaphore> room = new ConcurrentHashMap<>();

    TargetRunner(
            Targets targets,
            Revisions revisions,
            RevisionReader reader,
            JdbcDestinations destinations,
            StoredFailures failures,
            FollowSettings settings,
            Shortcuts shortcuts,
            MeterRegistry meters,
            Clock clock) {
        this.targets = targets;
        this.revisions = revisions;
        this.reader = reader;
        this.destinations = destinations;
        this.failures = failures;
        this.settings = settings;
        this.shortcuts = shortcuts;
        this.meters = meters;
        this.clock = clock;
    }

    /** Makes a run that nobody asked for. */
    void follow(DeclaredTarget declared) {
        run(declared, Extent.CHANGES, FactRules.unrequested(settings.factCheckInterval(), shortcuts.directMends()));
    }

    /** @param extent with {@code CHANGES}, every row is still written if the table cannot go on from its bookmark */
    FactReport run(DeclaredTarget declared, Extent extent, FactRules rules) {
        Target target = declared.target();
        Semaphore places = room.computeIfAbsent(
                target.stored().declared().connection(), id -> new Semaphore(RUNS_PER_CONNECTION, true));
        places.acquireUninterruptibly();
        try {
            return update(declared, extent, rules);
        } catch (RuntimeException | OutOfMemoryError failure) {
            Problem problem =
                    Failures.asLoggedProblem(failure, "Target " + target.name() + " of " + declared.dimension());
            if (problem.code() != ErrorCode.IN_PROGRESS && !rules.dryRun()) {
                targets.noteFailure(
                        target.id(),
                        failures.storable(target.dimensionId(), problem.detail()),
                        clock.instant().plus(settings.delayAfter(target.failedTries())));
            }
            throw problem;
        } finally {
            places.release();
        }
    }

    private FactReport update(DeclaredTarget declared, Extent least, FactRules rules) {
        Target target = declared.target();
        TargetDefinition definition = target.stored().declared();
        String identity = String.join(
                " ",
                targets.uuidOfDimension(target.dimensionId()).orElseThrow(Dimensions::dropped),
                target.name(),
                definition.relation().name());
        for (int attempt = 1; ; attempt++) {
            Extent extent = attempt == 1 ? least : Extent.WHOLE;
            try (JdbcDestination destination = destinations.open(definition, identity, rules)) {
                requireDeclared(target);
                Optional<Bookmark> before = destination.bookmark().filter(any -> extent == Extent.CHANGES);
                // The revision is read under the lock, so that it is no older than what another instance has written.
                Optional<Bookmark> after = reader.read(
                        declared.dimension(),
                        new AtRevision(null, null),
                        reading -> write(destination, target, reading, before));
                if (after.isPresent() && rules.dryRun()) {
                    return destination.factReport();
                }
                if (after.isPresent()
                        && (after.equals(before)
                                || attempt == MAX_ATTEMPTS
                                || !causesAfter(target, after.get()).contains(Revision.Cause.ERASE))) {
                    requireDeclared(target);
                    destination.commit(after.get());
                    noteSuccess(declared, after.get(), destination.factReport());
                    return destination.factReport();
                }
            }
        }
    }

    private Optional<Bookmark> write(
            JdbcDestination destination, Target target, DimensionAtRevision reading, Optional<Bookmark> before) {
        if (reading.dimension().id() != target.dimensionId()) {
            throw Dimensions.dropped();
        }
        Optional<Bookmark> from = before.filter(bookmark -> canGoOnFrom(bookmark, target, reading));
        Instant now = from.map(Bookmark::asOf).filter(reading.now()::isBefore).orElse(reading.now());
        Instant madeAt = madeAt(target, reading.revision()).orElseThrow(Dimensions::dropped);
        TargetDefinition definition = target.stored().under(reading.definition());
        definition.checkAgainst(reading.definition());
        var rows = new RelationRows(
                definition.relation(), definition.delivered(reading.definition()), reading, madeAt, now);
        return from.isPresent()
                ? destination.writeChanges(rows, definition.listings(), from.get())
                : Optional.of(destination.writeWhole(rows, definition.listings()));
    }

    private boolean canGoOnFrom(Bookmark bookmark, Target target, DimensionAtRevision reading) {
        // One member's move can change any part of a hierarchy.
        if (target.stored().declared().relation() == RelationKind.HIERARCHY
                && bookmark.revision() != reading.revision()) {
            return false;
        }
        return madeAt(target, bookmark.revision()).equals(Optional.of(bookmark.revisionMadeAt()))
                && !Dimension.isFromAWrongClock(bookmark.asOf(), reading.now())
                && Collections.disjoint(causesAfter(target, bookmark), REWRITES);
    }

    private Optional<Instant> madeAt(Target target, long revision) {
        return revisions.findNumbered(target.dimensionId(), List.of(revision)).stream()
                .findFirst()
                .map(Revision::madeAt);
    }

    private Set<Revision.Cause> causesAfter(Target target, Bookmark bookmark) {
        return targets.causesAfter(target.dimensionId(), bookmark.revision());
    }

    private void requireDeclared(Target target) {
        if (!targets.existsById(target.id())) {
            throw ErrorCode.NOT_FOUND.problem("The target was removed or replaced during this run.");
        }
    }

    private void noteSuccess(DeclaredTarget declared, Bookmark bookmark, FactReport facts) {
        Target target = declared.target();
        if (!facts.counts().isEmpty()) {
            meters.timer("hindsight.target.facts", "dimension", declared.dimension(), "target", target.name())
                    .record(facts.time());
        }
        Instant now = clock.instant();
        Instant nextCheck = now.plus(settings.checkInterval());
        Instant nextChange = bookmark.nextChange();
        if (nextChange != null && nextChange.isBefore(nextCheck)) {
            nextCheck = Collections.max(List.of(nextChange, now.plus(CLOCK_PAUSE)));
        }
        targets.noteSuccess(
                target.id(), bookmark.revision(), now, nextChange, nextCheck, StoredJson.write(facts.warnings()));
    }
}
