package dev.hindsight.delivery.iceberg;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Failures;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.apache.iceberg.catalog.TableIdentifier;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Makes all instances' runs on one table take turns. Iceberg has no locks, so this one is in Hindsight's own database, and ends with its
 * instance. If it is lost, the catalog still accepts only one of two commits.
 */
record RunLock(Connection connection) implements Closing.Resource {

    private static final String TIMED_OUT = "55P03";

    static RunLock take(DataSource dataSource, String connectionId, TableIdentifier table, Duration patience) {
        var lock = new RunLock(DataSourceUtils.getConnection(dataSource));
        return Closing.onFailure(lock, () -> {
            try {
                lock.connection.setAutoCommit(false);
                try (PreparedStatement statement = lock.connection.prepareStatement("""
                        select set_config('idle_in_transaction_session_timeout', '0', true), set_config('lock_timeout', ?, true);
                        select pg_advisory_xact_lock(hashtextextended(?, 0))
                        """)) {
                    // To PostgreSQL, zero means for ever.
                    statement.setString(1, Math.max(1, patience.toMillis()) + "ms");
                    statement.setString(2, "iceberg " + connectionId + " " + table);
                    statement.execute();
                }
                return lock;
            } catch (SQLException failure) {
                throw TIMED_OUT.equals(failure.getSQLState())
                        ? ErrorCode.IN_PROGRESS.problem(
                                "Another run is still writing table " + table + ". Try again when it has ended.")
                        : Failures.asProblem(failure);
            }
        });
    }

    /** The pool rolls the transaction back. */
    @Override
    public void close() {
        JdbcUtils.closeConnection(connection);
    }
}
