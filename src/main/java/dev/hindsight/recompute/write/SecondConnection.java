package dev.hindsight.recompute.write;

import com.zaxxer.hikari.HikariDataSource;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.stereotype.Component;

/**
 * Lets a writer read what was committed before its turn, while its own connection is busy writing. PostgreSQL then works
 * for it on two processors.
 */
@Component
public class SecondConnection {
    private static final Logger LOG = LoggerFactory.getLogger(SecondConnection.class);

    /** Somebody's DDL may be waiting for the writer, and a read behind that would wait for ever. */
    private static final String SETTINGS =
            "select set_config('lock_timeout', '100ms', true), " + Sql.WRITERS_PLANNER_SETTINGS;

    /** Behind a pooler, the first statement waits for a server connection, and writers may hold them all. */
    private static final int FIRST_ANSWER_MILLIS = 1000;

    private final HikariDataSource pool;

    SecondConnection(DataSource dataSource) throws SQLException {
        pool = dataSource.unwrap(HikariDataSource.class);
    }

    /** Gives nothing if half of the pool is in use, or if the read fails. The writer then reads for itself. */
    public <T> Optional<T> tryRead(DimensionTables tables, Function<DimensionTables, T> read) {
        if (pool.getHikariPoolMXBean().getActiveConnections() >= pool.getMaximumPoolSize() / 2) {
            return Optional.empty();
        }
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            JdbcTemplate jdbc = DimensionTables.connect(new SingleConnectionDataSource(connection, true));
            int usualTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, FIRST_ANSWER_MILLIS);
            jdbc.execute(SETTINGS);
            connection.setNetworkTimeout(Runnable::run, usualTimeout);
            T result = read.apply(tables.through(jdbc));
            connection.commit();
            return Optional.of(result);
        } catch (SQLException | DataAccessException failure) {
            LOG.debug("A read on a spare connection failed", failure);
            return Optional.empty();
        }
    }
}
