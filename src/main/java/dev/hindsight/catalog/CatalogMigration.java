package dev.hindsight.catalog;

import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.output.MigrateResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.stereotype.Component;

/** Migrates the catalog at start-up, unless a newer release has been there first. */
@Component
class CatalogMigration implements FlywayMigrationStrategy {

    private static final Logger LOG = LoggerFactory.getLogger(CatalogMigration.class);

    @Override
    public void migrate(Flyway flyway) {
        // Flyway itself would go on, and this release would then misread what it does not know.
        for (MigrationInfo applied : flyway.info().applied()) {
            if (applied.isVersioned() && !applied.getState().isResolved()) {
                throw new IllegalStateException(
                        "A newer Hindsight has upgraded this database to stored format " + applied.getVersion()
                                + ", which this one cannot read. Run the newer one, or restore a backup from before the upgrade.");
            }
        }
        MigrateResult result = flyway.migrate();
        // Flyway's own line for each migration is switched off, since the name of one reads as an alarm.
        if (result.targetSchemaVersion != null) {
            LOG.info("The database is now in stored format {}", result.targetSchemaVersion);
        }
    }
}
