package dev.hindsight.source.watermark;

import dev.hindsight.remote.read.OpenTransaction;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.ServerClock;
import dev.hindsight.source.read.OpenSource;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * What a source tells, just before a run reads, of the rows that it may still commit. The ceiling is taken first. So a
 * row up to it is either committed when the run reads, or belongs to one of the open transactions.
 *
 * @param ceiling the highest position that the watermark may reach. Empty if the source knows of no limit.
 */
record SourceSurvey(Optional<BigDecimal> ceiling, Set<OpenTransaction> open) {

    /** Most transactions end within moments. Waiting for those spares the next run from reading this one's rows again. */
    private static final Duration PAUSE = Duration.ofMillis(25);

    private static final int MAX_PAUSES = 20;

    /** Ends the session's transaction, so that the rows are read in a later one. */
    static SourceSurvey take(OpenSource source, WatermarkQuery query, ServerClock clock, WatermarkProgress before)
            throws SQLException {
        RemoteSession session = source.session();
        WatermarkColumn column = query.column();
        Optional<BigDecimal> ceiling = column.positionAt(clock);
        if (ceiling.isEmpty()) {
            ceiling = session.lowestActiveVersion(query.field())
                    .flatMap(column::positionOf)
                    .map(active -> active.subtract(BigDecimal.ONE));
        }
        if (ceiling.isEmpty() && column instanceof WatermarkColumn.Numbers && session.listsOpenTransactions()) {
            ceiling = Optional.of(query.highestFrom(before.reached()));
        }
        session.rollback();
        return new SourceSurvey(ceiling, lasting(session, before));
    }

    SourceSurvey notAbove(Optional<BigDecimal> limit) {
        return new SourceSurvey(limit.filter(this::allows).or(() -> ceiling), open);
    }

    boolean allows(BigDecimal position) {
        return ceiling.map(limit -> position.compareTo(limit) <= 0).orElse(true);
    }

    private static Set<OpenTransaction> lasting(RemoteSession session, WatermarkProgress before) throws SQLException {
        Set<OpenTransaction> first = openNow(session);
        Set<OpenTransaction> open = first;
        for (int pauses = 0; pauses < MAX_PAUSES && !open.stream().allMatch(before::hasSeen); pauses++) {
            LockSupport.parkNanos(PAUSE.toNanos());
            open = openNow(session).stream()
                    .filter(transaction -> transaction.isPrepared() || first.contains(transaction))
                    .collect(Collectors.toSet());
        }
        return open;
    }

    private static Set<OpenTransaction> openNow(RemoteSession session) throws SQLException {
        Set<OpenTransaction> open = session.openTransactions();
        session.rollback();
        return open;
    }
}
