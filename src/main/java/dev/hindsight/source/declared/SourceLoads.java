package dev.hindsight.source.declared;

import dev.hindsight.catalog.loads.Load;
import jakarta.persistence.QueryHint;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.jpa.HibernateHints;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.QueryHints;
import org.springframework.data.repository.Repository;

/** The loads that sources' runs have made. */
public interface SourceLoads extends Repository<Load, Long> {

    String OF_FEED = " from Load l where l.dimensionId = :dimension and l.feedId = :feed and l.origin = SOURCE ";

    @Query("select coalesce(max(l.id), 0)" + OF_FEED)
    long findHighestId(long dimension, int feed);

    @Query("select l" + OF_FEED
            + "and l.id > :afterId and l.status not in (QUEUED, RUNNING) order by l.id desc limit 1")
    Optional<Load> findLastEnded(long dimension, int feed, long afterId);

    @Query("select l.id" + OF_FEED + "and l.status = APPLIED order by l.id desc limit 1")
    Optional<Long> findLastApplied(long dimension, int feed);

    @Query("select exists (select l.id" + OF_FEED + "and l.revision > :revision)")
    boolean existsAfter(long dimension, int feed, long revision);

    /** The applied loads from a time and a revision on, newest first. */
    @QueryHints(@QueryHint(name = HibernateHints.HINT_FETCH_SIZE, value = "10"))
    @Query("select l" + OF_FEED
            + "and l.status = APPLIED and l.effectiveAt >= :time and l.revision >= :revision order by l.id desc")
    Stream<Load> findAppliedFrom(long dimension, int feed, Instant time, long revision);
}
