package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Closing;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.TableName;
import java.nio.charset.StandardCharsets;
import org.springframework.stereotype.Component;

/** Checks and opens the tables that targets keep in other databases. */
@Component
public class JdbcDestinations {

    /** PostgreSQL would cut a longer name short, and so might mean another table. */
    private static final int MAX_NAME_BYTES = 63;

    private final Connections connections;
    private final JdbcTimeouts timeouts;

    JdbcDestinations(Connections connections, JdbcTimeouts timeouts) {
        this.connections = connections;
        this.timeouts = timeouts;
    }

    /** Refuses what can be seen to be wrong without asking the database. */
    public void check(String connection, String table) {
        connections.requireWritable(connection);
        TableName name = TableName.parse(table);
        if (name.parts().size() > 2) {
            throw fault(table, "and must be a table or schema.table. The connection's URL names the database");
        }
        if (!ColumnType.isStorable(table)) {
            throw fault(table, "which has a character that no database stores");
        }
        if (name.parts().stream().anyMatch(part -> part.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES)) {
            throw fault(table, "and each of its parts can have at most " + MAX_NAME_BYTES + " bytes");
        }
        if (name.name().equalsIgnoreCase(BookmarkTable.NAME)) {
            throw fault(table, "which is where Hindsight records each target's revision. Choose another name");
        }
    }

    /**
     * Waits for any other run on the table, of whichever instance. The connection must still be writable, since that
     * may have been withdrawn after the target was declared.
     *
     * @param identity belongs to this target alone, in any installation
     */
    public JdbcDestination open(String connection, String table, String identity) {
        var session = new TargetSession(connections.requireWritable(connection), timeouts);
        return Closing.onFailure(
                session::close,
                () -> new JdbcDestination(
                        session, TargetTable.lock(session, TableName.parse(table), identity, timeouts.stallTimeout())));
    }

    private static Problem fault(String table, String reason) {
        return ErrorCode.INVALID_DEFINITION.problem("table is " + Excerpt.quoted(table) + ", " + reason + ".");
    }
}
