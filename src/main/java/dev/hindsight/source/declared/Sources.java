package dev.hindsight.source.declared;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

public interface Sources extends JpaRepository<Source, Long> {

    String DUE = """
             next_run <= :now and (retry_at is null or retry_at <= :now)
            and (claimed_until is null or claimed_until < now())
            """;

    /** An instance renews its claim every few seconds, for as long as the run lasts. */
    String CLAIM = " claimed_until = now() + interval '30 seconds' ";

    String OF_FEED = " from Source s where s.dimensionId = :dimension and s.feedId = :feed";

    @Query("select s" + OF_FEED)
    Optional<Source> find(long dimension, int feed);

    default Source require(Dimension dimension, Feed feed) {
        return find(dimension.id(), feed.id()).orElseThrow(() -> none(dimension, feed));
    }

    static Problem none(Dimension dimension, Feed feed) {
        return ErrorCode.NOT_FOUND.problem("Dimension %s has no source for its feed %s. Declare one with PUT first."
                .formatted(dimension.name(), feed.name()));
    }

    @Transactional
    @Modifying
    @Query("delete" + OF_FEED)
    int remove(long dimension, int feed);

    @Modifying
    @NativeQuery("""
            insert into hindsight.source (dimension_id, feed_id, after_load_id, definition)
            values (:dimension, :feed, :afterLoadId, cast(:definition as jsonb))
            on conflict do nothing
            """)
    int insertIfAbsent(long dimension, int feed, long afterLoadId, String definition);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select s" + OF_FEED)
    Optional<Source> lock(long dimension, int feed);

    @NativeQuery("select * from hindsight.source where" + DUE + "order by next_run, id")
    List<Source> findDue(Instant now);

    /** Claims a due run, and gives 1 to the one instance that gets it. */
    @Transactional
    @Modifying
    @NativeQuery("update hindsight.source set" + CLAIM + "where id = :id and" + DUE)
    int claim(long id, Instant now);

    @Transactional
    @Modifying
    @NativeQuery("update hindsight.source set" + CLAIM + "where id = :id and claimed_until is not null")
    void renewClaim(long id);

    @Transactional
    @Modifying
    @NativeQuery("update hindsight.source set claimed_until = null where id = :id")
    void releaseClaim(long id);

    /** Moves the schedule on. Like {@link #postpone}, it does nothing if the schedule was replaced during the run. */
    @Transactional
    @Modifying
    @Query("""
            update Source s set s.nextRun = :following, s.retryAt = null, s.failedTries = 0
            where s.id = :id and s.nextRun = :due
            """)
    void advance(long id, Instant due, Instant following);

    @Transactional
    @Modifying
    @Query("""
            update Source s set s.retryAt = :retryAt, s.failedTries = s.failedTries + 1
            where s.id = :id and s.nextRun = :due
            """)
    void postpone(long id, Instant due, Instant retryAt);

    @Transactional
    @Modifying
    @Query("update Source s set s.polledAt = :time where s.id = :id")
    void notePoll(long id, Instant time);

    @Transactional
    @Modifying
    @Query("update Source s set s.flagFailureLoadId = :load, s.flagFailure = :reason where s.id = :id")
    void noteFlagFailure(long id, long load, String reason);
}
