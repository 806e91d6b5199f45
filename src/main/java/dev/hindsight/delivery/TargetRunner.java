package dev.hindsight.delivery;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.delivery.destination.Destination;
import dev.hindsight.delivery.facts.FactReport;
import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.Extent;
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
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Brings targets up to date, and notes how that went. It takes no turn, so no load ever waits for it. */
@Service
class TargetRunner {

    /** Whether a run takes the facts that its target lists along. */
    private enum Facts {
        MENDED,
        LEFT_BEHIND;

        TargetDefinition in(TargetDefinition definition) {
            return this == MENDED ? definition : definition.withoutFacts();
        }
    }

    private record Outcome(Bookmark bookmark, FactReport facts, Optional<String> metadataLocation) {
        Outcome(Bookmark bookmark, Destination destination) {
            this(bookmark, destination.factReport(), destination.metadataLocation());
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(TargetRunner.class);

    /** Each run holds a connection to the target, and a page of rows. */
    private static final int RUNS_PER_CONNECTION = 3;

    /**
     * An erasure or a horizon changes the revision that is being read, so a run that one overtakes starts again. Its last attempt
     * writes every row and commits all the same, since erasures that kept coming would otherwise never reach the table.
     */
    private static final int MAX_ATTEMPTS = 3;

    /** Following the clock scans the versions, so it is done at most so often. */
    private static final Duration CLOCK_PAUSE = Duration.ofSeconds(5);

    private final Targets targets;
    private final Revisions revisions;
    private final RevisionReader reader;
    private final Destinations destinations;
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
            Destinations destinations,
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
            Outcome outcome = update(declared, extent, rules, Facts.MENDED);
            if (!rules.dryRun()) {
                noteSuccess(declared, outcome);
            }
            return outcome.facts();
        } catch (RuntimeException | OutOfMemoryError failure) {
            Problem problem =
                    Failures.asLoggedProblem(failure, "Target " + target.name() + " of " + declared.dimension());
            if (problem.code() != ErrorCode.IN_PROGRESS && !rules.dryRun()) {
                if (target.failedTries() > 0
                        && !target.stored().declared().listings().isEmpty()) {
                    eraseWithoutFacts(declared, rules);
                }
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

    /** Facts that keep failing must not keep erased values in the table. It never loses a row, so their keys still resolve. */
    private void eraseWithoutFacts(DeclaredTarget declared, FactRules rules) {
        Target target = declared.target();
        try {
            Optional<Bookmark> held;
            try (Destination destination = open(target, rules, Facts.LEFT_BEHIND)) {
                held = destination.lastRecord();
            }
            if (held.isPresent()
                    && targets.losesValuesAfter(target.dimensionId(), held.get().revision())) {
                targets.noteRevision(
                        target.id(),
                        update(declared, Extent.CHANGES, rules, Facts.LEFT_BEHIND)
                                .bookmark()
                                .revision());
            }
        } catch (RuntimeException failure) {
            // The run's own failure is the one that is reported.
            LOG.debug(
                    "Target {} of {} fails without its facts too: {}",
                    target.name(),
                    declared.dimension(),
                    Failures.asProblem(failure).code());
        }
    }

    private Outcome update(DeclaredTarget declared, Extent least, FactRules rules, Facts facts) {
        Target target = declared.target();
        Extent extent = least;
        for (int attempt = 1; ; attempt++) {
            try (Destination destination = open(target, rules, facts)) {
                requireDeclared(target);
                Optional<Bookmark> before =
                        extent == Extent.WHOLE || attempt == MAX_ATTEMPTS ? Optional.empty() : destination.bookmark();
                if (rules.givesWay()
                        && before.filter(held -> mayRest(target, held)).isPresent()) {
                    destination.commit(before.get());
                    return new Outcome(before.get(), destination);
                }
                // The revision is read under the lock, so that it is no older than what another instance has written.
                Optional<Bookmark> after = reader.read(
                        declared.dimension(),
                        new AtRevision(null, null),
                        reading -> write(destination, target, reading, before, facts));
                if (after.isEmpty()) {
                    extent = Extent.WHOLE;
                } else if (rules.dryRun()) {
                    return new Outcome(after.get(), destination);
                } else if (after.equals(before)
                        || attempt == MAX_ATTEMPTS
                        || !targets.losesValuesAfter(
                                target.dimensionId(), after.get().revision())) {
                    requireDeclared(target);
                    destination.commit(
                            facts == Facts.MENDED
                                    ? after.get()
                                    : after.get()
                                            .with(destination
                                                    .lastRecord()
                                                    .map(Bookmark::facts)
                                                    .map(Bookmark.Facts::leftBehind)
                                                    .orElse(null)));
                    return new Outcome(after.get(), destination);
                }
            }
        }
    }

    private boolean mayRest(Target target, Bookmark held) {
        Instant now = clock.instant();
        return restsUntil(target, held).filter(now::isBefore).isPresent()
                && !Dimension.isFromAWrongClock(held.asOf(), now)
                && !mayHoldLostValues(target, held);
    }

    private static Optional<Instant> restsUntil(Target target, Bookmark written) {
        return Optional.of(target.stored().declared().rest())
                .filter(rest -> !rest.isZero())
                .map(written.asOf()::plus);
    }

    /** After a restore of Hindsight's database, its revisions do not tell what the table has. */
    private boolean mayHoldLostValues(Target target, Bookmark held) {
        return !isOfThisHistory(held, target) || targets.losesValuesAfter(target.dimensionId(), held.revision());
    }

    private boolean isOfThisHistory(Bookmark bookmark, Target target) {
        return madeAt(target, bookmark.revision()).equals(Optional.of(bookmark.revisionMadeAt()));
    }

    private Destination open(Target target, FactRules rules, Facts facts) {
        TargetDefinition definition = facts.in(target.stored().declared());
        String identity = String.join(
                " ",
                targets.uuidOfDimension(target.dimensionId()).orElseThrow(Dimensions::dropped),
                target.name(),
                definition.relation().name());
        return destinations.open(definition, identity, rules, held -> mayHoldLostValues(target, held));
    }

    private Optional<Bookmark> write(
            Destination destination,
            Target target,
            DimensionAtRevision reading,
            Optional<Bookmark> before,
            Facts facts) {
        if (reading.dimension().id() != target.dimensionId()) {
            throw Dimensions.dropped();
        }
        Optional<Bookmark> from = before.filter(bookmark -> canGoOnFrom(bookmark, target, reading));
        Instant now = from.map(Bookmark::asOf).filter(reading.now()::isBefore).orElse(reading.now());
        Instant madeAt = madeAt(target, reading.revision()).orElseThrow(Dimensions::dropped);
        TargetDefinition definition = facts.in(target.stored().under(reading.definition()));
        definition.checkColumnsAgainst(reading.definition());
        var rows = new RelationRows(
                definition.relation(), definition.delivered(reading.definition()), reading, madeAt, now);
        return from.isPresent()
                ? destination.writeChanges(rows, definition.listings(), from.get())
                : Optional.of(destination.writeWhole(rows, definition.listings()));
    }

    private boolean canGoOnFrom(Bookmark bookmark, Target target, DimensionAtRevision reading) {
        boolean showsChanges = switch (target.stored().declared().relation()) {
            case HISTORY, CURRENT, KEYS -> true;
            // Nothing is left to tell who was merged into an erased member.
            case LATEST -> !reading.dimension().hasErasedMergesSince(bookmark.revision());
            // One member's move can change any part of a hierarchy.
            case HIERARCHY -> bookmark.revision() == reading.revision();
        };
        return showsChanges
                && bookmark.revision() >= reading.dimension().oldestRevision()
                && isOfThisHistory(bookmark, target)
                && !Dimension.isFromAWrongClock(bookmark.asOf(), reading.now())
                && !targets.isRewrittenAfter(target.dimensionId(), bookmark.revision());
    }

    private Optional<Instant> madeAt(Target target, long revision) {
        return revisions.findNumbered(target.dimensionId(), List.of(revision)).stream()
                .findFirst()
                .map(Revision::madeAt);
    }

    private void requireDeclared(Target target) {
        if (!targets.existsById(target.id())) {
            throw ErrorCode.NOT_FOUND.problem("The target was removed or replaced during this run.");
        }
    }

    private void noteSuccess(DeclaredTarget declared, Outcome outcome) {
        Target target = declared.target();
        Bookmark bookmark = outcome.bookmark();
        FactReport facts = outcome.facts();
        if (!facts.counts().isEmpty()) {
            meters.timer("hindsight.target.facts", "dimension", declared.dimension(), "target", target.name())
                    .record(facts.time());
        }
        Instant now = clock.instant();
        Instant nextCheck = now.plus(settings.checkInterval());
        Instant restsUntil = restsUntil(target, bookmark).orElse(null);
        Instant nextChange = bookmark.nextChange();
        if (nextChange != null) {
            Instant due = Collections.max(
                    List.of(nextChange, now.plus(CLOCK_PAUSE), Objects.requireNonNullElse(restsUntil, now)));
            nextCheck = Collections.min(List.of(nextCheck, due));
        }
        targets.noteSuccess(
                target.id(),
                bookmark.revision(),
                now,
                nextChange,
                nextCheck,
                restsUntil,
                outcome.metadataLocation().orElse(null),
                StoredJson.write(facts.warnings()));
    }
}
