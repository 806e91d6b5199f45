package dev.hindsight.delivery;

import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.facts.FactTables;
import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.jdbc.JdbcTimeouts;
import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.delivery.jdbc.TargetTable;
import dev.hindsight.platform.Closing;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.RemoteDatabase;
import dev.hindsight.remote.TableName;
import org.springframework.stereotype.Component;

/** Checks and opens the tables that targets keep in other databases. */
@Component
record JdbcDestinations(Connections connections, JdbcTimeouts timeouts) {

    /** Refuses what can be seen to be wrong without asking the database. */
    void check(TargetDefinition target) {
        RemoteDatabase database = connections.requireWritable(target.connection());
        QualifiedName.check("table", target.table());
        if (database.kind() == DatabaseKind.SQL_SERVER && !target.listings().isEmpty()) {
            throw FactDialect.unsupported();
        }
    }

    /**
     * Waits for any other run on the table or its facts, of whichever instance. The connection must still be writable,
     * since that may have been withdrawn after the target was declared.
     *
     * @param identity belongs to this target alone, in any installation
     */
    JdbcDestination open(TargetDefinition target, String identity, FactRules rules) {
        var session = new TargetSession(connections.requireWritable(target.connection()), timeouts);
        return Closing.onFailure(session::close, () -> {
            session.begin();
            var facts = new FactTables(session, target.listings());
            TargetTable table = TargetTable.lock(
                    session,
                    session.qualify(TableName.parse(target.table())),
                    identity,
                    facts.roots(),
                    rules.dryRun(),
                    timeouts.stallTimeout());
            return new JdbcDestination(session, table, facts, rules);
        });
    }
}
