package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Limits;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.Sql;
import java.sql.PreparedStatement;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Lets the writers of a dimension take turns. Within an instance they wait in line without a connection, so that
 * readers still get one. Across instances they wait for the lock on the dimension's row.
 */
@Component
public class Turns {

    // The keepalives free the turn of an instance whose host has vanished.
    private static final String WRITER_SETTINGS = """
            select set_config('tcp_keepalives_idle', '30', true), set_config('tcp_keepalives_interval', '10', true),
                   set_config('work_mem', '64MB', true),
            """ + Sql.WRITERS_PLANNER_SETTINGS;

    private final Dimensions dimensions;
    private final Revisions revisions;
    private final TransactionTemplate transactions;
    private final DataSource dataSource;
    private final Sharding sharding;
    private final ApplicationEventPublisher events;
    private final Clock clock;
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
            Limits limits) {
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

    /** Makes a dimension, whose first turn this is. */
    public <T> T create(String name, Definition definition, Function<Turn, T> work) {
        return inTransaction(() -> work.apply(begin(dimensions.saveAndFlush(new Dimension(name, definition)))));
    }

    /** Works on a new dimension that is never committed, so that nobody else sees it and nothing can be left of it. */
    public <T> T rehearse(Definition definition, Function<Turn, T> work) {
        String name = "rehearsal_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        takePlace();
        running.acquireUninterruptibly();
        try {
            return Objects.requireNonNull(transactions.execute(status -> {
                status.setRollbackOnly();
                return create(name, definition, work);
            }));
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
            getInLine();
            Objects.requireNonNull(ahead).join();
            running.acquireUninterruptibly();
            try {
                return inTransaction(
                        () -> work.apply(begin(dimensions.lock(dimensionId).orElseThrow(Dimensions::dropped))));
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

    Revision revise(Dimension dimension, Revision.Cause cause, @Nullable Long loadId, String madeBy, Effect effect) {
        Instant now = dimension.now(clock);
        if (Dimension.isFromAWrongClock(dimension.revisedAt(), now)) {
            // Revisions are found by time, so their times must not go backwards.
            revisions.pullBackTo(dimension.id(), now);
        }
        dimension.revise(now, effect);
        events.publishEvent(new RevisionMade(dimension.id(), dimension.revision()));
        return revisions.save(new Revision(dimension, cause, loadId, now, madeBy, effect));
    }

    private <T> T inTransaction(Supplier<T> work) {
        return Objects.requireNonNull(transactions.execute(status -> work.get()));
    }

    private Turn begin(Dimension dimension) {
        JdbcTemplate jdbc = DimensionTables.onTransaction(dataSource);
        jdbc.execute(WRITER_SETTINGS, (PreparedStatement settings) -> settings.execute());
        sharding.awaitVisible(jdbc, dimension.id(), dimension.revision());
        return new Turn(dimension, dimension.now(clock), dimension.tables(jdbc, sharding), this);
    }
}
