package dev.hindsight.maintenance.upgrade;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.journal.JournalWeights;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/**
 * Before the service serves, brings each dimension's own tables to today's format, each step in a transaction of its own. If the
 * process dies on the way, the next start carries on with those that are left.
 */
@Component
class StartupUpgrade implements InitializingBean {

    private static final Logger LOG = LoggerFactory.getLogger(StartupUpgrade.class);

    private final Dimensions dimensions;
    private final Ledgers ledgers;
    private final Turns turns;
    private final Format2Upgrade rules;

    StartupUpgrade(Dimensions dimensions, Ledgers ledgers, Turns turns, Format2Upgrade rules) {
        this.rules = rules;
        this.dimensions = dimensions;
        this.ledgers = ledgers;
        this.turns = turns;
    }

    @Override
    public void afterPropertiesSet() {
        dimensions.findWithTablesBefore(2).forEach(dimension -> turns.take(dimension, this::fromFormat1));
        dimensions.findWithTablesBefore(3).forEach(dimension -> turns.take(dimension, this::fromFormat2));
    }

    private Dimension fromFormat1(Turn turn) {
        Dimension dimension = turn.dimension();
        // Another instance may have had its turn first.
        if (dimension.tableFormat() == 1) {
            LOG.info("Upgrading the tables of dimension {} to format 2", dimension.name());
            var relations = new Relations(turn);
            var upgrades = new Format1Upgrade(turn.tables());
            dimension.noteMeasures(upgrades.fromFormat1(turn.definition()));
            new JournalWeights(turn.tables(), turn.definition(), ledgers.of(dimension))
                    .heaviest()
                    .ifPresent(heaviest -> dimension.noteHeaviestMember(heaviest.weight()));
            // Format 1's views know nothing of overwrites, so they must be gone before any load makes one.
            relations.refreshAfter(upgrades::addClosedRevision);
            dimension.noteTableFormat(2);
        }
        return dimension;
    }

    private Dimension fromFormat2(Turn turn) {
        Dimension dimension = turn.dimension();
        if (dimension.tableFormat() == 2) {
            LOG.info("Upgrading dimension {} to format 3", dimension.name());
            var relations = new Relations(turn);
            rules.fromFormat2(turn);
            // Format 2's views would show a key twice once it has come back from an erasure.
            relations.refresh();
            dimension.noteTableFormat(3);
        }
        return dimension;
    }
}
