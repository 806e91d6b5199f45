package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.Dimension;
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
            int feedId,
            LoadMode mode,
            Instant time,
            long revision,
            boolean holdsDeletes,
            @Nullable Long revertedRevision,
            @Nullable Instant horizon) {}

    /** A load whose rows may come after those of a new one. */
    record Later(long arrival, LoadMode mode) {}

    record Hinting(long arrival, Instant nextHint) {}

    record StoredDetails(long id, String details) {}

    String LEDGER_ROWS =
            "select l.feedId, l.mode, l.effectiveAt, l.revision, l.holdsDeletes, l.revertedRevision, l.horizon from Load l where l.dimensionId = :dimension and l.journaled ";

    String APPLIED_IN_FEED =
            " from Load l where l.dimensionId = :dimension and l.feedId = :feed and l.status = APPLIED and l.mode <> MERGE ";

    @Query("select l from Load l where l.dimensionId = :dimension and l.id = :id")
    Optional<Load> find(long dimension, long id);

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

    @Query(LEDGER_ROWS + "and l.mode = FULL and l.feedId = :feed")
    List<LedgerRow> findFullLedgerRows(long dimension, int feed);

    @Query(
            LEDGER_ROWS
                    + "and l.mode <> FULL and l.mode <> MERGE and (l.mode <> INCREMENTAL or l.status = REVERTED) and l.revision between :from and :to order by l.revision")
    List<LedgerRow> findOtherLedgerRows(long dimension, long from, long to, Limit limit);

    @Query(LEDGER_ROWS + "and l.revision in :arrivals")
    List<LedgerRow> findLedgerRows(long dimension, Collection<Long> arrivals);

    /** The arrivals of each feed's last two reloads that stood at a revision. */
    @Query(nativeQuery = true, value = """
        select revision from generate_series(1, :lastFeed) feed, lateral (
            select revision from hindsight.load
            where dimension_id = :dimension and feed_id = feed and journaled and mode = 'RELOAD'
              and revision <= :revision and (reverted_revision is null or reverted_revision > :revision)
            order by revision desc limit 2) last
        """)
    List<Long> findLastReloads(long dimension, int lastFeed, long revision);

    /** The arrivals of the loads whose own rows may lie in a range of time, ends included. */
    @Query("select l.revision" + APPLIED_IN_FEED
            + "and l.mode in (INCREMENTAL, RELOAD, IMPORT) and l.latestTime >= :from and l.earliestTime <= :to")
    List<Long> findObservingBetween(long dimension, int feed, Instant from, Instant to);

    @Query("select (select max(l.latestTime)" + APPLIED_IN_FEED + "), (select l.highestSequence" + APPLIED_IN_FEED
            + "and l.highestSequence is not null order by l.highestSequence desc limit 1)")
    FeedEnd findEnd(long dimension, int feed);

    @Query("select l.revision, l.mode" + APPLIED_IN_FEED + "and l.latestTime > :time")
    List<Later> findLater(long dimension, int feed, Instant time, Limit limit);

    @Query("select l.revision, l.mode" + APPLIED_IN_FEED
            + "and l.latestTime >= :time and (l.latestTime > :time or l.highestSequence is not null)")
    List<Later> findLaterOrSequencedAt(long dimension, int feed, Instant time, Limit limit);

    @Query("select max(l.latestTime)" + APPLIED_IN_FEED + "and l.latestTime <= :time")
    Optional<Instant> findLatestTimeUpTo(long dimension, int feed, Instant time);

    @Query("select l.revision, l.mode" + APPLIED_IN_FEED + "and l.highestSequence >= :sequence")
    List<Later> findWithSequenceFrom(long dimension, int feed, byte[] sequence, Limit limit);

    @Query("select exists (select l.id" + APPLIED_IN_FEED + "and l.sourceTable = :table)")
    boolean hasEventsOf(long dimension, int feed, String table);

    @Query("select l.sourceTable" + APPLIED_IN_FEED + "and l.sourceTable is not null order by l.sourceTable limit 1")
    Optional<String> findAnyTable(long dimension, int feed);

    @Query("select exists (select l.id" + APPLIED_IN_FEED + ")")
    boolean hasApplied(long dimension, int feed);

    /** The feed's applied loads, or the merges pulled in its place, that decided how some field is written, the latest first. */
    @Query(nativeQuery = true, value = """
            select id, details::text from hindsight.load
            where dimension_id = :dimension and feed_id = :feed and status = 'APPLIED' and id < :below
              and (mode = 'MERGE') = :merges and details -> 'conventions' <> '{}'
            order by id desc limit :limit
            """)
    List<StoredDetails> findWithConventions(long dimension, int feed, boolean merges, long below, int limit);

    @Query(
            "select exists (select l.id from Load l where l.dimensionId = :dimension and l.journaled and l.mode = RELOAD and l.revision > :revision)")
    boolean hasReloadAfter(long dimension, long revision);

    /** Whether a load that came after a revision has a row for a time before this one. */
    @Query(
            "select exists (select l.id from Load l where l.dimensionId = :dimension and l.journaled and l.revision > :revision and l.status = APPLIED and l.mode <> MERGE and l.earliestTime < :time)")
    boolean hasOlderRowsSince(long dimension, long revision, Instant time);

    /** The arrivals of the corrections, active or not, that begin by a time. */
    @Query(
            "select l.revision from Load l where l.dimensionId = :dimension and l.journaled and l.mode = CORRECTION and l.earliestTime <= :time")
    List<Long> findCorrectionsFrom(long dimension, Instant time);

    /** The loads with a hint up to a time that no horizon has passed. A feed's first row for each member replaces no value. */
    @Query("""
        select l.revision, l.nextHint from Load l
        where l.dimensionId = :dimension and l.journaled and l.nextHint <= :time
          and (l.rowsRead > l.batchMembers or exists (
              select earlier.id from Load earlier
              where earlier.dimensionId = :dimension and earlier.feedId = l.feedId and earlier.journaled
                and earlier.id <> l.id and earlier.earliestTime <= l.latestTime))
        """)
    List<Hinting> findHintingBy(long dimension, Instant time);

    @Modifying
    @Query(
            "update Load l set l.nextHint = :hint where l.dimensionId = :dimension and l.journaled and l.revision = :arrival")
    void noteNextHint(long dimension, long arrival, @Nullable Instant hint);

    /** Notes that a horizon has taken what it would need to revert these loads. */
    @Modifying
    @Query(
            "update Load l set l.partlyForgotten = true where l.dimensionId = :dimension and l.journaled and l.revision in :arrivals")
    void notePartlyForgotten(long dimension, Collection<Long> arrivals);

    /** Notes that a load is still under way, and how far it is. A load that is just committing is left alone. */
    @Transactional
    @Modifying
    @Query(nativeQuery = true, value = """
                    update hindsight.load set seen_at = now(), phase = :phase, rows_read = :rows,
                        status = case :phase when 'waiting' then status else 'RUNNING' end
                    where id = (select id from hindsight.load where id = :id and status in ('QUEUED', 'RUNNING')
                                for no key update skip locked)
                    """)
    void beat(long id, String phase, long rows);

    @Query(nativeQuery = true, value = """
                    select id from hindsight.load
                    where status in ('QUEUED', 'RUNNING') and seen_at < now() - :seconds * interval '1 second'
                    """)
    List<Long> findSilentFor(long seconds);
}
