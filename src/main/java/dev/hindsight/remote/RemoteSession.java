package dev.hindsight.remote;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;

/** One connection to another database, for one piece of work that has a deadline. */
public final class RemoteSession {

    private final Connection connection;
    private final SqlDialect dialect;
    private final Duration stallTimeout;
    private final long deadline;

    RemoteSession(Connection connection, SqlDialect dialect, SourceSettings settings) {
        this.connection = connection;
        this.dialect = dialect;
        stallTimeout = settings.stallTimeout();
        deadline = System.nanoTime() + settings.queryTimeout().toNanos();
    }

    public SqlDialect dialect() {
        return dialect;
    }

    /** Begins a transaction that changes nothing, and is never committed. */
    public void beginReading(ZoneId zone) throws SQLException {
        dialect.beginReading(this, zone);
    }

    /** The same, for a query that must miss no row, whatever others write meanwhile. */
    public void beginReadingEveryRow(ZoneId zone) throws SQLException {
        dialect.isolateFromWriters(this);
        beginReading(zone);
    }

    /** Begins a transaction in which {@link SqlDialect#digest} gives what it gave for reading. */
    public void beginWriting(ZoneId zone) throws SQLException {
        dialect.beginWriting(this, zone);
    }

    public void commit() throws SQLException {
        connection.commit();
    }

    /** The fields that a query would give. It is not run. */
    public List<ResultField> describe(RemoteSql query) throws SQLException {
        return dialect.describe(this, query);
    }

    /** The rows end with the session. Closing them sooner would make some drivers read all that are left. */
    public RemoteRows read(RemoteSql query, RemoteRows.Reader reader) throws SQLException {
        return dialect.read(this, query, reader);
    }

    /** The same, but where the database can send rows as lines, those whose hashes pass the test are left out. */
    public RemoteRows readSkipping(RemoteSql query, RemoteRows.Reader reader, Predicate<HashValue128> skips)
            throws SQLException {
        return dialect.readSkipping(this, query, reader, skips);
    }

    public void execute(RemoteSql sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            statement.execute();
        }
    }

    Connection connection() {
        return connection;
    }

    Duration stallTimeout() {
        return stallTimeout;
    }

    Duration timeLeft() {
        return Duration.ofNanos(Math.max(deadline - System.nanoTime(), 0));
    }

    /** For statements that cannot be prepared, such as those that set a session up. */
    void executePlain(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    ResultSet stream(RemoteSql query, int rowsPerFetch) throws SQLException {
        PreparedStatement statement = prepare(query);
        statement.setFetchSize(rowsPerFetch);
        return statement.executeQuery();
    }

    PreparedStatement prepare(RemoteSql sql) throws SQLException {
        checkTime();
        PreparedStatement statement = connection.prepareStatement(sql.text());
        statement.setQueryTimeout((int) timeLeft().toSeconds() + 1);
        for (int i = 0; i < sql.parameters().size(); i++) {
            dialect.bind(statement, i + 1, sql.parameters().get(i));
        }
        return statement;
    }

    void checkTime() throws SQLException {
        if (System.nanoTime() - deadline > 0) {
            throw new SQLTimeoutException("It was not done in time.");
        }
    }
}
