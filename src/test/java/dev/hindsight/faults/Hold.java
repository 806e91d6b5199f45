package dev.hindsight.faults;

import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** Stops loads at a known point, with a lock on a table that they must write. Readers pass. */
final class Hold implements AutoCloseable {

    private final TestDatabase database;
    private final Connection connection;

    private Hold(TestDatabase database, String table) throws SQLException {
        this.database = database;
        connection = database.connect();
        connection.setAutoCommit(false);
        try (var statement = connection.createStatement()) {
            statement.execute("lock table " + table + " in share mode");
        }
    }

    /** A load of this dimension stops once it has read its rows. */
    static Hold beforeWriting(TestDatabase database, TestDimension dimension) throws SQLException {
        return new Hold(database, dimension.expand("$store_version"));
    }

    /** Any load stops once it has written its rows, when a fault has the most to undo. */
    static Hold beforeCommitting(TestDatabase database) throws SQLException {
        return new Hold(database, "hindsight.revision");
    }

    /** Waits until so many transactions are stopped, by this hold or by one that it stops. */
    void awaitStopped(int transactions) throws SQLException {
        var stopped = database.jdbc()
                .sql("""
                        with recursive behind (pid) as (
                            select ?
                            union
                            select waiter.pid from pg_stat_activity waiter, behind
                            where behind.pid = any (pg_blocking_pids(waiter.pid)) and waiter.datname = current_database())
                        select count(*) - 1 from behind
                        """)
                .param(connection.unwrap(PGConnection.class).getBackendPID());
        await().until(() -> stopped.query(Integer.class).single() >= transactions);
    }

    /** Ends the database sessions that this hold stops, as a lost network would. */
    void cutStopped() throws SQLException {
        database.jdbc()
                .sql("select pg_terminate_backend(pid) from pg_stat_activity where ? = any (pg_blocking_pids(pid))")
                .param(connection.unwrap(PGConnection.class).getBackendPID())
                .query()
                .listOfRows();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
