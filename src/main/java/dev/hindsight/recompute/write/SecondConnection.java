package dev.hindsight.recompute.write;

import com.zaxxer.hikari.HikariDataSource;
import dev.hindsight.catalog.Turn;
import dev.hindsight.platform.Shortcuts;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.stereotype.Component;

/**
 * The shortcut by which a writer uses a second connection while its own is busy writing: to read or, in a first load, to write
 * the journal. PostgreSQL then works for it on two processors.
 */
@Component
public class SecondConnection {

    private static final Logger LOG = LoggerFactory.getLogger(SecondConnection.class);

    /** Somebody's DDL may be waiting for the writer, and a read behind that would wait for ever. */
    private static final String SETTINGS = "select set_config('lock_timeout', '100ms', true), " + Sql.WRITERS_SETTINGS;

    /** Behind a pooler, the first statement waits for a server connection, and writers may hold them all. */
    private static final int FIRST_ANSWER_MILLIS = 1000;

    private static final int SLICES = 3;

    private final HikariDataSource pool;
    private final Shortcuts shortcuts;
    private final Tuning tuning;

    SecondConnection(DataSource dataSource, Shortcuts shortcuts, Tuning tuning) throws SQLException {
        pool = dataSource.unwrap(HikariDataSource.class);
        this.shortcuts = shortcuts;
        this.tuning = tuning;
    }

    /**
     * Another connection sees only what was committed before the turn. That is enough for a load, a revert and a horizon, but an
     * erasure, a redefinition or an upgrade changes the tables earlier in its turn. A follower reads what its
     * parent has just written, and a dimension that follows itself its own new merges.
     */
    Reads readsFor(Turn turn, RecomputeJob job) {
        return new Reads(
                turn.tables(),
                shortcuts.secondConnection()
                        && (job.cause() != null || job.forgetting() != null)
                        && !turn.expectsFewRows()
                        && !job.definition().followsItself());
    }

    /** Gives nothing unless the job is a large first load, or if the journal cannot be had at once. A cluster's shards are written side by side anyway. */
    Optional<JournalBeside> journalFor(Turn turn, RecomputeJob job) {
        if (!shortcuts.secondConnection()
                || turn.dimension().isPopulated()
                || job.work().size() <= tuning.chunkMembers()
                || turn.tables().sharding().isSharded()
                || !hasRoom()) {
            return Optional.empty();
        }
        Connection connection = null;
        try {
            connection = pool.getConnection();
            JdbcTemplate jdbc = begin(connection);
            jdbc.execute("lock table %s in share row exclusive mode nowait; set local lock_timeout = 0"
                    .formatted(turn.tables().journal()));
            return Optional.of(new JournalBeside(connection, turn.tables().through(jdbc)));
        } catch (SQLException | DataAccessException failure) {
            LOG.debug("A second connection could not take the journal", failure);
            JdbcUtils.closeConnection(connection);
            return Optional.empty();
        }
    }

    /** One job's reads. Each borrows a connection from the pool. */
    final class Reads {
        private final DimensionTables tables;
        private boolean on;
        private boolean isFirstChunk = true;

        private Reads(DimensionTables tables, boolean on) {
            this.tables = tables;
            this.on = on;
        }

        boolean areOn() {
            return on;
        }

        /**
         * Cuts up a job's first chunk, which has no other's writes to be read beside. On a cluster a slice takes statements for
         * each shard, which cost more than the overlap gains.
         */
        <T> List<List<T>> slices(List<T> chunk) {
            int slices = on && isFirstChunk && !tables.sharding().isSharded() ? Math.min(SLICES, chunk.size()) : 1;
            isFirstChunk = false;
            return IntStream.range(0, slices)
                    .mapToObj(
                            slice -> chunk.subList(slice * chunk.size() / slices, (slice + 1) * chunk.size() / slices))
                    .toList();
        }

        /** Gives nothing if half of the pool is in use, or if the read fails. The writer then reads for itself. */
        <T> Optional<T> tryRead(Function<DimensionTables, T> read) {
            try {
                if (hasRoom()) {
                    return Optional.of(borrowing(jdbc -> read.apply(tables.through(jdbc))));
                }
            } catch (SQLException | DataAccessException failure) {
                LOG.debug("A read on a second connection failed", failure);
            }
            // Finding that there is no connection can take seconds, which is too long to repeat for each chunk.
            on = false;
            return Optional.empty();
        }
    }

    private boolean hasRoom() {
        return pool.getHikariPoolMXBean().getActiveConnections() < pool.getMaximumPoolSize() / 2;
    }

    private <T> T borrowing(Function<JdbcTemplate, T> read) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            T result = read.apply(begin(connection));
            connection.commit();
            return result;
        }
    }

    private static JdbcTemplate begin(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        JdbcTemplate jdbc = DimensionTables.connect(new SingleConnectionDataSource(connection, true));
        int usualTimeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, FIRST_ANSWER_MILLIS);
        jdbc.execute(SETTINGS);
        connection.setNetworkTimeout(Runnable::run, usualTimeout);
        return jdbc;
    }
}
