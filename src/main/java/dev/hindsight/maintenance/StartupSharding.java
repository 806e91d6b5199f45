package dev.hindsight.maintenance;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.schema.TableSchema;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** At start-up on a cluster, shards the dimensions that were made before the database had workers. */
@Component
record StartupSharding(Sharding sharding, Dimensions dimensions, Turns turns, JdbcTemplate jdbc)
        implements SmartInitializingSingleton {

    private static final Logger LOG = LoggerFactory.getLogger(StartupSharding.class);

    @Override
    public void afterSingletonsInstantiated() {
        if (sharding.isSharded()) {
            dimensions.findAll().stream()
                    .filter(dimension -> new TableSchema(dimension.tables(jdbc, sharding)).needsDistributing())
                    .forEach(this::distribute);
        }
    }

    private void distribute(Dimension dimension) {
        try {
            turns.take(dimension, this::distributeInTurn);
        } catch (RuntimeException failure) {
            throw new IllegalStateException(
                    "Dimension %1$s could not be sharded, and is as it was. Citus refuses while a view calls %1$s_as_of: drop any such view, start again, and then make it anew."
                            .formatted(dimension.name()),
                    failure);
        }
    }

    private Dimension distributeInTurn(Turn turn) {
        var schema = new TableSchema(turn.tables());
        // Another instance may have had its turn first.
        if (schema.needsDistributing()) {
            LOG.info("Sharding dimension {}", turn.dimension().name());
            new Relations(turn).refresh();
            schema.distribute();
        }
        return turn.dimension();
    }
}
