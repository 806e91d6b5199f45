package dev.hindsight.source;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Problem;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface Sources extends JpaRepository<Source, Long> {

    String DUE = """
             next_run <= :now and (retry_at is null or retry_at <= :now)
            and (claimed_until is null or claimed_until < now())
            """;

    /** Its instance renews a claim every few seconds, for as long as the run lasts. */
    String CLAIM = " claimed_until = now() + interval '30 seconds' ";

    default Source require(Dimension dimension) {
        return findById(dimension.id()).orElseThrow(() -> none(dimension));
    }

    static Problem none(Dimension dimension) {
        return ErrorCode.NOT_FOUND.problem(
                "Dimension " + dimension.name() + " has no source. Declare one with PUT first.");
    }

    @Transactional
    @Modifying
    @Query("delete from Source s where s.dimensionId = :dimension")
    int remove(long dimension);

    @Modifying
    @NativeQuery("""
            insert into hindsight.source (dimension_id, definition) values (:dimension, cast(:definition as jsonb))
            on conflict do nothing
            """)
    int insertIfAbsent(long dimension, String definition);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select s from Source s where s.dimensionId = :dimension")
    Optional<Source> lock(long dimension);

    @NativeQuery("select dimension_id from hindsight.source where" + DUE + "order by next_run")
    List<Long> findDue(Instant now);

    /** Gives 1 to one instance only. */
    @Transactional
    @Modifying
    @NativeQuery("update hindsight.source set" + CLAIM + "where dimension_id = :dimension and" + DUE)
    int claim(long dimension, Instant now);

    @Transactional
    @Modifying
    @NativeQuery(
            "update hindsight.source set" + CLAIM + "where dimension_id = :dimension and claimed_until is not null")
    void renewClaim(long dimension);

    @Transactional
    @Modifying
    @NativeQuery("update hindsight.source set claimed_until = null where dimension_id = :dimension")
    void releaseClaim(long dimension);

    /** Like {@link #postpone}, does nothing if the schedule was replaced during the run. */
    @Transactional
    @Modifying
    @Query("""
            update Source s set s.nextRun = :following, s.retryAt = null, s.failedTries = 0
            where s.dimensionId = :dimension and s.nextRun = :due
            """)
    void advance(long dimension, Instant due, Instant following);

    @Transactional
    @Modifying
    @Query("""
            update Source s set s.retryAt = :retryAt, s.failedTries = s.failedTries + 1
            where s.dimensionId = :dimension and s.nextRun = :due
            """)
    void postpone(long dimension, Instant due, Instant retryAt);

    @Transactional
    @Modifying
    @Query("""
            update Source s set s.lastLoadId = :load, s.flagFailure = :flagFailure
            where s.dimensionId = :dimension and (s.lastLoadId is null or s.lastLoadId < :load)
            """)
    void noteRun(long dimension, long load, @Nullable String flagFailure);

    /** Only the id: as an entity, the load would be stale when its own turn comes to finish it. */
    @Query("select l.id from Load l where l.dimensionId = :dimension and l.idempotencyKey = :key")
    @Nullable
    Long findLoadHolding(long dimension, String key);

    @Query("""
            select count(l) > 0 from Load l
            where l.dimensionId = :dimension and l.revision > :revision and l.origin = SOURCE
            """)
    boolean hasRunAfter(long dimension, long revision);
}
