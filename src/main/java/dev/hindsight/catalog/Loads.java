package dev.hindsight.catalog;

import dev.hindsight.history.Ledger;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.history.Position;
import dev.hindsight.model.LoadMode;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

public interface Loads extends JpaRepository<Load, Long> {

    /** The few fields of a load that the ledger needs, since a dimension may have years of loads. */
    record LedgerRow(
            LoadMode mode,
            Instant time,
            long revision,
            @Nullable Long revertedRevision) {}

    @Query("select l from Load l where l.dimensionId = :dimension and l.id = :id")
    Optional<Load> find(long dimension, long id);

    @Query("select l from Load l where l.dimensionId = :dimension and l.id < :id order by l.id desc")
    List<Load> findBefore(long dimension, long id, Limit limit);

    @Query("select l from Load l where l.dimensionId = :dimension and l.journaled and l.revision in :arrivals")
    List<Load> findByArrival(long dimension, Collection<Long> arrivals);

    default Map<Long, Load> byArrival(Dimension dimension, Collection<Long> arrivals) {
        return findByArrival(dimension.id(), arrivals).stream()
                .collect(Collectors.toMap(Load::revision, Function.identity()));
    }

    @Query("select l from Load l where l.dimensionId = :dimension and l.idempotencyKey = :key")
    Optional<Load> findHolderOf(long dimension, String key);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select l from Load l where l.id = :id")
    Optional<Load> lock(long id);

    @Query("""
            select l.mode, l.effectiveAt, l.revision, l.revertedRevision from Load l
            where l.dimensionId = :dimension and l.journaled and (l.mode <> INCREMENTAL or l.status = REVERTED)
            """)
    List<LedgerRow> findLedgerRows(long dimension);

    default Ledger ledger(Dimension dimension) {
        return ledger(dimension, dimension.revision());
    }

    /** The ledger as it stood at a revision. */
    default Ledger ledger(Dimension dimension, long revision) {
        return new Ledger(
                dimension.definition().timeScale(),
                findLedgerRows(dimension.id()).stream()
                        .filter(row -> row.revision() <= revision)
                        .map(row -> new LoadRecord(
                                row.mode(),
                                new Position(row.time(), row.revision()),
                                row.revertedRevision() != null && row.revertedRevision() <= revision))
                        .toList());
    }

    /** The arrivals of the loads whose own rows may lie in a range of time, ends included. */
    @Query("""
            select l.revision from Load l
            where l.dimensionId = :dimension and l.status = APPLIED and l.mode in (INCREMENTAL, RELOAD)
              and l.latestTime >= :from and l.earliestTime <= :to
            """)
    List<Long> findObservingBetween(long dimension, Instant from, Instant to);

    @Query("select max(l.latestTime) from Load l where l.dimensionId = :dimension and l.status = APPLIED")
    Optional<Instant> findLatestTime(long dimension);

    @Transactional
    @Modifying
    @Query("update Load l set l.status = RUNNING where l.id = :id and l.status = QUEUED")
    int markRunning(long id);

    /** Skips a load that is just committing. */
    @Transactional
    @Modifying
    @Query(nativeQuery = true, value = """
                    update hindsight.load set seen_at = now(), phase = :phase, rows_read = :rows
                    where id = (select id from hindsight.load where id = :id and status in ('QUEUED', 'RUNNING')
                                for no key update skip locked)
                    """)
    void beat(long id, String phase, long rows);

    @Query(nativeQuery = true, value = """
                    select id from hindsight.load
                    where status in ('QUEUED', 'RUNNING') and seen_at < now() - :seconds * interval '1 second'
                    """)
    List<Long> findSilentFor(long seconds);

    /** A refusal quotes rows, and a bad row cannot be tied to a member. So erasing a member removes all quotes. */
    @Modifying
    @Query(nativeQuery = true, value = """
                    update hindsight.load
                    set problem = problem || '{"errors": [], "detail": "The details were removed when a member was erased."}'
                    where dimension_id = :dimension and problem is not null
                    """)
    void forgetQuotedRows(long dimension);
}
