package dev.hindsight.relations;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turns;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.store.Sharding;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * At start-up, makes anew the SQL relations that are out of date: those whose zone has other rules in this Java, and
 * those that were made on Citus and have been restored on one server.
 */
@Component
record StartupRefresh(Dimensions dimensions, Turns turns, JdbcTemplate jdbc, Sharding sharding) {

    private static final Logger LOG = LoggerFactory.getLogger(StartupRefresh.class);

    @EventListener(ApplicationStartedEvent.class)
    void refreshOutdated() {
        dimensions.findAll().stream()
                .filter(dimension -> !Relations.areUpToDate(dimension, jdbc, sharding))
                .forEach(this::refresh);
    }

    private void refresh(Dimension dimension) {
        try {
            turns.take(dimension, turn -> {
                new Relations(turn).refresh();
                return dimension;
            });
            LOG.info("Brought the SQL relations of dimension {} up to date", dimension.name());
        } catch (Problem refusal) {
            // One user's long query should not keep the whole service from starting.
            LOG.warn(
                    "The SQL relations of dimension {} are out of date until the next start: {}",
                    dimension.name(),
                    refusal.detail());
        }
    }
}
