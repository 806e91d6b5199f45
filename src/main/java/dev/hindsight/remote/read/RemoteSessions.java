package dev.hindsight.remote.read;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.RemoteDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Opens sessions with other databases, and turns their failures into problems that have no secret in them. */
@Component
public class RemoteSessions {

    public interface Work {
        void doIn(RemoteSession session) throws SQLException;
    }

    private static final Set<String> TIMEOUT_STATES = Set.of("57014", "70100", "HY008");

    private final Connections connections;
    private final SourceSettings settings;

    RemoteSessions(Connections connections, SourceSettings settings) {
        this.connections = connections;
        this.settings = settings;
    }

    /**
     * Whatever the work does not commit is rolled back.
     *
     * @throws Problem with {@code invalid-definition} if the database blames a statement, and otherwise with
     *     {@code unavailable}, since trying again may help
     */
    public void run(String connectionId, Work work) {
        RemoteDatabase database = connections.require(connectionId, ErrorCode.UNAVAILABLE);
        try (Connection connection = database.connect(settings.connectTimeout(), SourceSettings.PREFIX)) {
            connection.setNetworkTimeout(
                    Runnable::run, Math.toIntExact(settings.stallTimeout().toMillis()));
            connection.setAutoCommit(false);
            work.doIn(
                    switch (database.kind()) {
                        case POSTGRESQL -> new PostgresSession(connection, settings);
                        case MARIADB -> new MariaDbSession(connection, settings);
                        case SQL_SERVER -> new SqlServerSession(connection, settings);
                    });
        } catch (SQLException failure) {
            if (TIMEOUT_STATES.contains(DatabaseKind.stateOf(failure)) || RemoteDatabase.isSilence(failure)) {
                throw timedOut(database, failure);
            }
            throw database.problem(failure, "Check the source's definition, and its account's rights.");
        }
    }

    private Problem timedOut(RemoteDatabase database, SQLException failure) {
        return ErrorCode.UNAVAILABLE.problem(
                "Connection %s timed out: %s Look for a lock or a slow query, or raise hindsight.sources.stall-timeout (now %ds) or query-timeout (now %ds)."
                        .formatted(
                                database.id(),
                                database.reasonFor(failure),
                                settings.stallTimeout().toSeconds(),
                                settings.queryTimeout().toSeconds()));
    }
}
