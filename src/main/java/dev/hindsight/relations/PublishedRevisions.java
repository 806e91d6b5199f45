package dev.hindsight.relations;

import dev.hindsight.catalog.RevisionMade;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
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

/** On Citus, moves a dimension's SQL relations on to a revision once every worker has committed it. */
@Component
class PublishedRevisions {

    private static final Logger LOG = LoggerFactory.getLogger(PublishedRevisions.class);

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

    /** Runs on the writer's thread after its commit, so that SQL readers see a load by the time it is answered. */
    @TransactionalEventListener
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void afterCommit(RevisionMade made) {
        if (sharding.isSharded()) {
            publish(made);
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
                    select id, dimension.revision
                    from hindsight.dimension join hindsight.published_revision published on dimension_id = id
                    where published.revision < dimension.revision
                    """, (row, number) -> new RevisionMade(row.getLong(1), row.getLong(2)))
                    .forEach(this::publish);
        } catch (DataAccessException unreachable) {
            LOG.debug("Could not look for unpublished revisions", unreachable);
        }
    }

    private void publish(RevisionMade made) {
        try {
            sharding.awaitVisible(jdbc, made.dimensionId(), made.revision());
            jdbc.update(
                    "update hindsight.published_revision set revision = ? where dimension_id = ? and revision < ?",
                    made.revision(),
                    made.dimensionId(),
                    made.revision());
        } catch (Problem | DataAccessException failure) {
            LOG.warn(
                    "The SQL relations of dimension {} do not show revision {} yet: {}",
                    made.dimensionId(),
                    made.revision(),
                    failure.getMessage());
        }
    }
}
