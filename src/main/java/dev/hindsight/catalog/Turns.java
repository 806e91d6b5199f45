package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.Sql;
import dev.hindsight.store.follow.FollowedChanges;
import dev.hindsight.store.journal.Journal;
import java.sql.PreparedStatement;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Lets the writers of a dimension take turns. Within an instance they wait in line without a connection, so that
 * readers still get one. Across instances they wait for the lock on the dimension's row.
 *
 * <p>A writer also locks all dimensions that refer to its own. It takes all of its locks at once and in order of id, so no
 * two writers can wait for each other.
 */
@Component
public class Turns {

    private static final String WRITER_SETTINGS =
            "select set_config('work_mem', '64MB', true), " + Sql.WRITERS_SETTINGS;

    private final Dimensions dimensions;
    private final Revisions revisions;
    private final TransactionTemplate transactions;
    private final DataSource dataSource;
    private final Sharding sharding;
    private final ApplicationEventPublisher events;
    private final Clock clock;
    private final Tuning tuning;
    private final int maxWaiting;
    private final Semaphore waiting;
    private final Semaphore running;
    private final Map<Long, CompletableFuture<Void>> lastInLine = new ConcurrentHashMap<>();

    Turns(
            Dimensions dimensions,
            Revisions revisions,
            TransactionTemplate transactions,
            DataSource dataSource,
            Sharding sharding,
            ApplicationEventPublisher events,
            Clock clock,
            Limits limits,
            Tuning tuning) {
        this.tuning = tuning;
        this.dimensions = dimensions;
        this.revisions = revisions;
        this.transactions = transactions;
        this.dataSource = dataSource;
        this.sharding = sharding;
        this.events = events;
        this.clock = clock;
        maxWaiting = limits.waitingLoads();
        waiting = new Semaphore(maxWaiting);
        running = new Semaphore(limits.runningLoads(), true);
    }

    public <T> T take(Dimension dimension, Function<Turn, T> work) {
        try (Ticket ticket = reserve(dimension)) {
            return ticket.take(work);
        }
    }

    /** Also keeps some other dimensions from changing, for work that makes this one refer to them. */
    public <T> T take(Dimension dimension, Set<String> parents, Function<Turn, T> work) {
        try (Ticket ticket = reserve(dimension)) {
            return ticket.take(parents, work);
        }
    }

    /**
     * Makes a dimension, whose first turn this is.
     *
     * @param definition is asked once the parents cannot change
     */
    public <T> T create(String name, Set<String> parents, Supplier<Definition> definition, Function<Turn, T> work) {
        Supplier<T> creation = () -> inTransaction(star -> {
            dimensions.lock(dimensions.findIds(parents));
            return work.apply(star.begin(List.of(dimensions.saveAndFlush(new Dimension(name, definition.get())))));
        });
        return parents.isEmpty() ? creation.get() : outOfLine(creation);
    }

    /** Works on a new dimension that is never committed, so that nobody else sees it and nothing can be left of it. */
    public <T> T rehearse(Definition definition, Function<Turn, T> work) {
        String name = "rehearsal_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        return outOfLine(() -> create(name, Set.of(), () -> definition, turn -> {
            turn.undoAtEnd();
            return work.apply(turn);
        }));
    }

    /** Counts work that may take long, on a dimension that has no line yet, among the writers. */
    private <T> T outOfLine(Supplier<T> work) {
        takePlace();
        running.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            running.release();
            waiting.release();
        }
    }

    /** Takes a place among the waiting writers, or refuses at once if there is none. */
    public Ticket reserve(Dimension dimension) {
        takePlace();
        return new Ticket(dimension.id());
    }

    private void takePlace() {
        if (!waiting.tryAcquire()) {
            throw busy();
        }
    }

    /** Refuses at once if {@link #reserve} would, for a writer that is not ready to wait yet. */
    public void requireRoom() {
        if (waiting.availablePermits() == 0) {
            throw busy();
        }
    }

    private Problem busy() {
        return ErrorCode.BUSY.problem(
                maxWaiting
                        + " loads are already waiting or running here. Try again shortly, or raise hindsight.limits.waiting-loads.");
    }

    public final class Ticket implements Closing.Resource {

        private final long dimensionId;
        private final CompletableFuture<Void> done = new CompletableFuture<>();
        private @Nullable CompletableFuture<Void> ahead;

        private Ticket(long dimensionId) {
            this.dimensionId = dimensionId;
        }

        /** Fixes the place in line, for a writer that will wait on another thread. */
        public void getInLine() {
            if (ahead == null) {
                ahead = Objects.requireNonNullElse(
                        lastInLine.put(dimensionId, done), CompletableFuture.completedFuture(null));
            }
        }

        /** Waits for the head of the line, and then does the work in a transaction. */
        public <T> T take(Function<Turn, T> work) {
            return take(Set.of(), work);
        }

        private <T> T take(Set<String> parents, Function<Turn, T> work) {
            getInLine();
            Objects.requireNonNull(ahead).join();
            running.acquireUninterruptibly();
            try {
                return withFamily(dimensionId, parents, work);
            } finally {
                running.release();
            }
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Leaving the line cannot fail.
        public void close() {
            waiting.release();
            if (ahead != null) {
                ahead.thenRun(() -> {
                    lastInLine.remove(dimensionId, done);
                    done.complete(null);
                });
            }
        }
    }

    /** Removes what a failed first load has left in the journal. A turn that is under way has done so itself. */
    public void cleanUpAfterFailure(Dimension dimension) {
        transactions.executeWithoutResult(transaction -> dimensions
                .tryLockUnpopulated(dimension.id())
                .ifPresent(
                        locked -> emptyJournal(dimension.tables(DimensionTables.onTransaction(dataSource), sharding))));
    }

    Instant now() {
        return clock.instant();
    }

    Revision revise(Dimension dimension, Instant time, Function<Instant, Revision> revisionAt, Effect effect) {
        Instant now = dimension.timeAfterLastRevision(time);
        if (Dimension.isFromAWrongClock(dimension.revisedAt(), now)) {
            // Revisions are found by time, so their times must not go backwards.
            revisions.pullBackTo(dimension.id(), now);
        }
        dimension.revise(now, effect);
        events.publishEvent(new RevisionMade(dimension.id(), dimension.revision()));
        return revisions.save(revisionAt.apply(now));
    }

    /** Who refers to a dimension is certain only once all of them are locked. If one is missing then, it starts over with that one too. */
    private <T> T withFamily(long dimensionId, Set<String> parents, Function<Turn, T> work) {
        Set<Long> wanted = new HashSet<>(Set.of(dimensionId));
        Optional<T> result;
        do {
            result = inTransaction(star -> {
                Map<Long, Dimension> locked =
                        dimensions.lock(wanted).stream().collect(Collectors.toMap(Dimension::id, Function.identity()));
                if (!locked.containsKey(dimensionId)) {
                    throw Dimensions.dropped();
                }
                List<Long> family = dimensions.findFamily(dimensionId);
                boolean lackedAny = wanted.addAll(Stream.concat(family.stream(), dimensions.findIds(parents).stream())
                        .toList());
                if (lackedAny) {
                    return Optional.empty();
                }
                Turn turn = star.begin(family.stream().map(locked::get).toList());
                if (!turn.dimension().isPopulated()) {
                    emptyJournal(turn.tables());
                }
                return Optional.of(work.apply(turn));
            });
        } while (result.isEmpty());
        return result.get();
    }

    /** On a single server, a first load may commit its journal on another connection, and then fail. */
    private void emptyJournal(DimensionTables unpopulated) {
        if (!sharding.isSharded()) {
            new Journal(unpopulated, unpopulated.definition()).empty();
        }
    }

    private <T> T inTransaction(Function<Star, T> work) {
        return Objects.requireNonNull(transactions.execute(transaction -> {
            JdbcTemplate jdbc = DimensionTables.onTransaction(dataSource);
            jdbc.execute(WRITER_SETTINGS, (PreparedStatement settings) -> settings.execute());
            try (var star = new Star(dimensions, transaction, (dimension, own) -> begin(dimension, own, jdbc))) {
                return work.apply(star);
            }
        }));
    }

    private Turn begin(Dimension dimension, Star star, JdbcTemplate jdbc) {
        sharding.awaitVisible(jdbc, dimension.id(), dimension.revision());
        return new Turn(
                dimension,
                dimension.now(clock),
                dimension.tables(jdbc, sharding),
                this,
                star,
                new FollowedChanges(tuning));
    }
}
