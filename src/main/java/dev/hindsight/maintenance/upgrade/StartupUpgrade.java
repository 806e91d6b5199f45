package dev.hindsight.maintenance.upgrade;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.recompute.Recomputer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/**
 * Before the service serves, brings each dimension's own tables to today's format. Flyway cannot, since there are as many
 * tables as users have declared. Each step has a turn of its own, so it is done whole or not at all, and if the process
 * dies on the way, the next start carries on.
 */
@Component
record StartupUpgrade(Dimensions dimensions, Ledgers ledgers, Turns turns, Recomputer recomputer)
        implements InitializingBean {

    private static final Logger LOG = LoggerFactory.getLogger(StartupUpgrade.class);

    @Override
    public void afterPropertiesSet() {
        upgradeFrom(1, turn -> Format1Upgrade.run(turn, ledgers));
        upgradeFrom(2, turn -> new Format2Upgrade(turn, recomputer).run());
    }

    private void upgradeFrom(int format, Consumer<Turn> step) {
        for (Dimension outdated : dimensions.findWithTablesBefore(format + 1)) {
            turns.take(outdated, turn -> {
                // Another instance may have had its turn first.
                if (turn.dimension().tableFormat() == format) {
                    LOG.info("Upgrading dimension {} to format {}", outdated.name(), format + 1);
                    step.accept(turn);
                    turn.dimension().noteTableFormat(format + 1);
                }
                return outdated;
            });
        }
    }
}
