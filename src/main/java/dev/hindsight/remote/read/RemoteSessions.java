package dev.hindsight.remote.read;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.DriverMessages;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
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
        ConnectionSettings remote = connections.require(connectionId, ErrorCode.UNAVAILABLE);
        try (Connection connection = connect(connectionId, remote)) {
            connection.setNetworkTimeout(
                    Runnable::run, Math.toIntExact(settings.stallTimeout().toMillis()));
            connection.setAutoCommit(false);
            work.doIn(new RemoteSession(connection, remote.dialect(), settings));
        } catch (SQLException failure) {
            throw explain(connectionId, remote, failure);
        }
    }

    private Connection connect(String id, ConnectionSettings remote) {
        try {
            return remote.connect(settings.connectTimeout());
        } catch (SQLException | RuntimeException failure) {
            // Not kept as a cause, since a log would show its message as it is.
            throw ErrorCode.UNAVAILABLE.problem(
                    "Connection " + id + " cannot be opened: " + DriverMessages.of(failure, remote)
                            + (isSilence(failure) ? " It timed out (hindsight.sources.connect-timeout)." : "")
                            + " Check that its database is up, and hindsight.connections." + id + ".");
        }
    }

    private Problem explain(String id, ConnectionSettings remote, SQLException failure) {
        String reason = DriverMessages.of(failure, remote);
        if (TIMEOUT_STATES.contains(SqlDialect.stateOf(failure)) || isSilence(failure)) {
            return ErrorCode.UNAVAILABLE.problem(
                    "Connection %s timed out: %s Look for a lock or a slow query, or raise hindsight.sources.stall-timeout (now %ds) or query-timeout (now %ds)."
                            .formatted(
                                    id,
                                    reason,
                                    settings.stallTimeout().toSeconds(),
                                    settings.queryTimeout().toSeconds()));
        }
        return remote.dialect().blamesStatement(failure)
                ? ErrorCode.INVALID_DEFINITION.problem("Connection " + id + " refused a statement: " + reason
                        + " Check the source's definition, and its account's rights.")
                : ErrorCode.UNAVAILABLE.problem("Connection " + id + " failed: " + reason);
    }

    private static boolean isSilence(Exception failure) {
        return failure instanceof SQLTimeoutException
                || Failures.cause(failure, SocketTimeoutException.class).isPresent();
    }
}
