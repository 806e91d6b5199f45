package dev.hindsight.admin;

import dev.hindsight.publish.Relations;
import dev.hindsight.store.Dimension;
import dev.hindsight.store.Dimensions;
import dev.hindsight.store.Engine;
import dev.hindsight.store.TableSchema;
import dev.hindsight.store.Tables;
import dev.hindsight.store.Turn;
import dev.hindsight.store.Turns;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** At start-up on a cluster, shards the dimensions that were made before the database had workers. */
@Component
class Distribution implements SmartInitializingSingleton {

    private static final Logger LOG = LoggerFactory.getLogger(Distribution.class);

    private final Engine engine;
    private final Dimensions dimensions;
    private final Turns turns;
    private final JdbcTemplate jdbc;

    Distribution(Engine engine, Dimensions dimensions, Turns turns, JdbcTemplate jdbc) {
        this.engine = engine;
        this.dimensions = dimensions;
        this.turns = turns;
        this.jdbc = jdbc;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (engine.isSharded()) {
            dimensions.findAll().stream()
                    .filter(dimension -> new TableSchema(new Tables(jdbc, engine, dimension.id())).needsDistributing())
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
            new Relations(turn).change(turn.definition(), turn.definition());
            schema.distribute();
        }
        return turn.dimension();
    }
}
