package dev.hindsight.delivery;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface Targets extends JpaRepository<Target, Long> {

    String WITH_DIMENSION = """
            select new dev.hindsight.delivery.DeclaredTarget(t, d.name, d.revision)
            from Target t join Dimension d on d.id = t.dimensionId
            """;

    /** Every target, with those that have waited longest first. */
    @Query(WITH_DIMENSION + "order by t.nextCheck nulls first")
    List<DeclaredTarget> findEvery();

    @Query(WITH_DIMENSION + "where d.id = :dimension and t.name = :name")
    Optional<DeclaredTarget> find(long dimension, String name);

    @Query(WITH_DIMENSION + "where d.id = :dimension and t.name > :name order by t.name")
    List<DeclaredTarget> findAfter(long dimension, String name, Limit limit);

    @Query(WITH_DIMENSION + "where d.id in :dimensions order by t.name")
    List<DeclaredTarget> findOf(List<Long> dimensions);

    /** Makes declarations of one target wait for each other, until the transaction ends. */
    @NativeQuery("select true from pg_advisory_xact_lock(hashtextextended('target ' || :name, :dimension))")
    boolean lockName(long dimension, String name);

    @Modifying
    @NativeQuery("""
            insert into hindsight.target (dimension_id, name, definition)
            values (:dimension, :name, cast(:definition as jsonb))
            """)
    void insert(long dimension, String name, String definition);

    @Transactional
    @Modifying
    @Query("delete from Target t where t.id = :id")
    void remove(long id);

    @Transactional
    @Modifying
    @Query("""
            update Target t
            set t.revision = :revision, t.checkedAt = :checkedAt, t.nextChange = :nextChange, t.nextCheck = :nextCheck, t.restsUntil = :restsUntil, t.metadataLocation = :metadataLocation,
                t.warnings = :warnings, t.failure = null, t.failedTries = 0
            where t.id = :id
            """)
    void noteSuccess(
            long id,
            long revision,
            Instant checkedAt,
            @Nullable Instant nextChange,
            Instant nextCheck,
            @Nullable Instant restsUntil,
            @Nullable String metadataLocation,
            String warnings);

    @Transactional
    @Modifying
    @Query("""
            update Target t set t.failure = :failure, t.failedTries = t.failedTries + 1, t.nextCheck = :nextCheck
            where t.id = :id
            """)
    void noteFailure(long id, String failure, Instant nextCheck);

    @Transactional
    @Modifying
    @Query("update Target t set t.revision = :revision where t.id = :id")
    void noteRevision(long id, long revision);

    @NativeQuery("select cast(uuid as text) from hindsight.dimension where id = :dimension")
    Optional<String> uuidOfDimension(long dimension);

    /** Such revisions change rows or columns in ways that a comparison of two revisions does not show. */
    @NativeQuery("""
            select exists (select from hindsight.revision
                           where dimension_id = :dimension and number > :revision and cause in ('REDEFINE', 'REBUILD'))
            """)
    boolean isRewrittenAfter(long dimension, long revision);

    /** Whether a later revision may have erased or forgotten a value. One that follows a parent's horizon has no load. */
    @NativeQuery("""
            select exists (select from hindsight.revision
                           where dimension_id = :dimension and number > :revision
                             and (cause in ('ERASE', 'FORGET') or (cause = 'FOLLOW' and load_id is null)))
            """)
    boolean losesValuesAfter(long dimension, long revision);
}
