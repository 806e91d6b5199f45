package dev.hindsight.delivery.iceberg;

import dev.hindsight.delivery.destination.Destination;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.Closing;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.TableName;
import dev.hindsight.remote.TargetTimeouts;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.iceberg.catalog.TableIdentifier;
import org.springframework.stereotype.Component;

/** Checks and opens Iceberg tables. */
@Component
public class IcebergDestinations {

    /** In a folder, each part names a directory. Few engines take other signs anyway. */
    private static final Pattern NAME_PART = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,119}");

    private final DataSource dataSource;
    private final TargetTimeouts timeouts;
    private final Clock clock;
    private final Map<String, Queue<IcebergConnection>> idleConnections = new ConcurrentHashMap<>();
    private final SnapshotFiles snapshotFiles = new SnapshotFiles();

    IcebergDestinations(DataSource dataSource, TargetTimeouts timeouts, Clock clock) {
        this.dataSource = dataSource;
        this.timeouts = timeouts;
        this.clock = clock;
    }

    /** Refuses what can be seen to be wrong without asking the catalog. */
    public void check(String connectionId, ConnectionSettings settings, String table) {
        IcebergConnection.urlOf(connectionId, settings);
        identifierOf(table);
    }

    public Destination open(String connectionId, ConnectionSettings settings, String table, IcebergRun run) {

        TableIdentifier name = identifierOf(table);
        RunLock lock =
                RunLock.take(dataSource, connectionId, name, run.givesWay() ? Duration.ZERO : timeouts.stallTimeout());
        return Closing.onFailure(lock, () -> {
            IcebergConnection connection = take(connectionId, settings);
            return Closing.onFailure(
                    connection, () -> new IcebergDestination(connection, name, run, lock, snapshotFiles, clock));
        });
    }

    @PreDestroy
    void close() {
        idleConnections.values().forEach(idle -> idle.forEach(IcebergConnection::disconnect));
    }

    /** Runs share no connection, so that the failure of one does not end the others. */
    private IcebergConnection take(String id, ConnectionSettings settings) {
        Queue<IcebergConnection> idle = idleConnections.computeIfAbsent(id, any -> new ConcurrentLinkedQueue<>());
        return Objects.requireNonNullElseGet(idle.poll(), () -> new IcebergConnection(id, settings, timeouts, idle));
    }

    private static TableIdentifier identifierOf(String table) {
        List<String> parts = TableName.parse(table).parts();
        if (parts.size() < 2 || !parts.stream().allMatch(NAME_PART.asMatchPredicate())) {
            throw ErrorCode.INVALID_DEFINITION.problem("table is " + Excerpt.quoted(table)
                    + ", and in Iceberg it must be namespace.table, each of up to 120 letters, digits, _ and -.");
        }
        return TableIdentifier.of(parts.toArray(String[]::new));
    }
}
