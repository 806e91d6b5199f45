package dev.hindsight.relations;

import dev.hindsight.catalog.RevisionMade;
import dev.hindsight.catalog.Turn;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** On Citus, moves a dimension's SQL relations on to a revision once every worker has committed it, along with those of its star. */
@Component
class PublishedRevisions {

    private static final Logger LOG = LoggerFactory.getLogger(PublishedRevisions.class);

    /**
     * The unpublished revisions of a dimension and of those that references tie it to. One snapshot has all of a transaction's
     * revisions or none.
     */
    private static final String BEHIND_IN_STAR = """
            with recursive behind as (
                select id, name, parents, dimension.revision
                from hindsight.dimension join hindsight.published_revision published on dimension_id = id
                where published.revision < dimension.revision),
            star as (
                select * from behind where id = ?
                union
                select behind.* from behind join star on behind.name = any (star.parents) or star.name = any (behind.parents))
            select id, revision from star
            """;

    /** The rows are locked in one order, since several instances may publish at once. */
    private static final String PUBLISH = """
            update hindsight.published_revision published set revision = due.revision
            from (select dimension_id, made.revision
                  from hindsight.published_revision stored
                  join unnest(?::bigint[], ?::bigint[]) made (dimension_id, revision) using (dimension_id)
                  where stored.revision < made.revision
                  order by dimension_id for update of stored) due
            where published.dimension_id = due.dimension_id
            """;

    private final JdbcTemplate jdbc;
    private final Sharding sharding;

    PublishedRevisions(JdbcTemplate jdbc, Sharding sharding) {
        this.jdbc = jdbc;
        this.sharding = sharding;
    }

    static String subquery(long dimensionId) {
        return "(select revision from hindsight.published_revision where dimension_id = " + dimensionId + ")";
    }

    /**
     * Gives the revision to a query of the coordinator's own tables. With {@link #subquery}, Citus would send itself that query
     * as text, and run it with the reader's rights instead of the view's.
     */
    static String joinedTo(UnaryOperator<String> queryAt, long dimensionId) {
        return "(select seen.* from hindsight.published_revision published, lateral (%s) seen where published.dimension_id = %d)"
                .formatted(queryAt.apply("published.revision"), dimensionId);
    }

    /** Publishes a revision within a transaction that makes the views or has locked them, so that no reader sees half of it. */
    static void setWithViews(DimensionTables tables, long revision) {
        JdbcTemplate jdbc = tables.jdbc();
        if (tables.sharding().isSharded()) {
            jdbc.update("""
                    insert into hindsight.published_revision values (?, ?)
                    on conflict (dimension_id) do update set revision = excluded.revision
                    """, tables.dimensionId(), revision);
        } else {
            jdbc.update("delete from hindsight.published_revision where dimension_id = ?", tables.dimensionId());
        }
    }

    /** Does so for whatever revision the turn ends with. Its row is taken at once, while a wait for it can still be given up. */
    static void setWithViewsAtCommit(Turn turn) {
        Runnable set = () -> setWithViews(turn.tables(), turn.dimension().revision());
        set.run();
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                set.run();
            }
        });
    }

    /** Runs on the writer's thread after its commit, so that SQL readers see a load by the time it is answered. */
    @TransactionalEventListener
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void afterCommit(RevisionMade made) {
        if (sharding.isSharded()) {
            publishStarOf(made.dimensionId());
        }
    }

    /** Publishes what was left by an instance that died after a commit, or by a worker that was slow to finish one. */
    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void catchUp() {
        if (!sharding.isSharded()) {
            return;
        }
        try {
            jdbc.query("""
                    select id from hindsight.dimension join hindsight.published_revision published on dimension_id = id
                    where published.revision < dimension.revision
                    """, (row, number) -> row.getLong(1)).forEach(this::publishStarOf);
        } catch (DataAccessException unreachable) {
            LOG.debug("Could not look for unpublished revisions", unreachable);
        }
    }

    private void publishStarOf(long dimensionId) {
        try {
            List<RevisionMade> star = jdbc.query(
                    BEHIND_IN_STAR, (row, number) -> new RevisionMade(row.getLong(1), row.getLong(2)), dimensionId);
            if (!star.isEmpty()) {
                star.forEach(made -> sharding.awaitVisible(jdbc, made.dimensionId(), made.revision()));
                jdbc.update(
                        PUBLISH,
                        star.stream().mapToLong(RevisionMade::dimensionId).toArray(),
                        star.stream().mapToLong(RevisionMade::revision).toArray());
            }
        } catch (Problem | DataAccessException failure) {
            LOG.warn(
                    "The SQL relations of dimension {} do not show its latest revision yet: {}",
                    dimensionId,
                    failure.getMessage());
        }
    }
}
