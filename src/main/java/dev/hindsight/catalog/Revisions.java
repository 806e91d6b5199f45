package dev.hindsight.catalog;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;

public interface Revisions extends JpaRepository<Revision, Long> {

    /** The first later revision that did more than forget. */
    @NativeQuery("""
            select min(number) from hindsight.revision
            where dimension_id = :dimension and number > :revision and (cause <> 'FORGET' or versions_added > 0)
            """)
    Optional<Long> findFirstChangeAfter(long dimension, long revision);

    @Query("select r from Revision r where r.dimensionId = :dimension and r.number < :number order by r.number desc")
    List<Revision> findBefore(long dimension, long number, Limit limit);

    @Query("select r from Revision r where r.dimensionId = :dimension and r.number in :numbers")
    List<Revision> findNumbered(long dimension, Collection<Long> numbers);

    /** The last of the later revisions that removed rows from earlier ones too. */
    @Query(
            "select max(r.number) from Revision r where r.dimensionId = :dimension and r.number > :number and r.cause in (ERASE, FORGET)")
    Optional<Long> findLastRemovalAfter(long dimension, long number);

    /** Whether a later revision gave it a definition, other than by following a parent's. */
    @Query(
            "select exists (select r.number from Revision r where r.dimensionId = :dimension and r.number > :number and r.cause in (DECLARE, REDEFINE) and r.followed is null)")
    boolean isDefinedAfter(long dimension, long number);

    /** The revision whose definition held at this one. */
    @Query(
            "select r from Revision r where r.dimensionId = :dimension and r.number <= :number and r.cause in (DECLARE, REDEFINE) order by r.number desc limit 1")
    Optional<Revision> findDefining(long dimension, long number);

    @Query("select r.number from Revision r where r.dimensionId = :dimension and r.number > :number and r.madeBy = '"
            + Revision.MADE_BY_UPGRADE + "'")
    List<Long> findUpgradesAfter(long dimension, long number);

    @Modifying
    @Query("update Revision r set r.madeAt = :time where r.dimensionId = :dimension and r.madeAt > :time")
    void pullBackTo(long dimension, Instant time);

    @Query(
            "select r from Revision r where r.dimensionId = :dimension and r.madeAt <= :time order by r.madeAt desc, r.number desc limit 1")
    Optional<Revision> findKnownAt(long dimension, Instant time);
}
