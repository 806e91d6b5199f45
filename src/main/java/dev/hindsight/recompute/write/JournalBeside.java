package dev.hindsight.recompute.write;

import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.store.DimensionTables;
import java.sql.Connection;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * A connection on which a dimension's first load fills and indexes its journal, while the turn's own does so with the versions.
 *
 * <p>It commits before the turn does. That stores nothing of the load yet, since the journal of a dimension that is not populated is
 * never shown, and {@link Turns} empties it.
 */
final class JournalBeside implements AutoCloseable {

    private final Connection connection;
    private final DimensionTables tables;
    private final BackgroundSteps steps = new BackgroundSteps();

    /** Takes a connection whose transaction has locked the journal, and closes it in the end. */
    JournalBeside(Connection connection, DimensionTables tables) {
        this.connection = connection;
        this.tables = tables;
    }

    DimensionTables tables() {
        return tables;
    }

    BackgroundSteps steps() {
        return steps;
    }

    void commit() {
        steps.await();
        tables.jdbc().execute((ConnectionCallback<Boolean>) own -> {
            own.commit();
            return true;
        });
    }

    @Override
    public void close() {
        steps.close();
        JdbcUtils.closeConnection(connection);
    }
}
