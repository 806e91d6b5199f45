package dev.hindsight.delivery;

import dev.hindsight.delivery.destination.Destination;
import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.iceberg.IcebergDestinations;
import dev.hindsight.delivery.iceberg.IcebergRun;
import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.RemoteDatabase;
import dev.hindsight.remote.TargetTimeouts;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Checks and opens targets' tables, each by the kind of its connection. */
@Component
record Destinations(Connections connections, IcebergDestinations iceberg, TargetTimeouts timeouts) {

    /** Each run writes the whole table. */
    private static final String ICEBERG_INTERVAL = "PT5M";

    /** Refuses what can be seen to be wrong without asking the connection, and gives the target with its kind's defaults. */
    TargetDefinition complete(TargetDefinition target) {
        ConnectionSettings settings = connections.requireWritable(target.connection());
        if (settings.isIceberg()) {
            iceberg.check(target.connection(), settings, target.table());
            if (!target.listings().isEmpty()) {
                throw StrictJson.fault(
                        "facts",
                        "cannot be kept by an Iceberg target. Join them to its relation keys, or by business key and time");
            }
            return target.minInterval() == null ? target.withMinInterval(ICEBERG_INTERVAL) : target;
        }
        QualifiedName.check("table", target.table());
        if (databaseOf(target).kind() == DatabaseKind.SQL_SERVER
                && !target.listings().isEmpty()) {
            throw FactDialect.unsupported();
        }
        if (target.minInterval() != null) {
            throw StrictJson.fault(
                    "minInterval", "is only for an Iceberg target. A table in a database follows each revision");
        }
        return target;
    }

    /**
     * The connection must still be writable, since that may have been withdrawn after the target was declared.
     *
     * @param identity belongs to this target alone, in any installation
     * @param mayHoldLostValues whether a table that has this bookmark may have values that are erased or forgotten by now
     */
    Destination open(TargetDefinition target, String identity, FactRules rules, Predicate<Bookmark> mayHoldLostValues) {
        ConnectionSettings settings = connections.requireWritable(target.connection());
        return settings.isIceberg()
                ? iceberg.open(
                        target.connection(),
                        settings,
                        target.table(),
                        new IcebergRun(identity, rules.givesWay(), rules.dryRun(), mayHoldLostValues))
                : JdbcDestination.open(databaseOf(target), target, identity, rules, timeouts);
    }

    private RemoteDatabase databaseOf(TargetDefinition target) {
        return connections.require(target.connection(), ErrorCode.INVALID_DEFINITION);
    }
}
