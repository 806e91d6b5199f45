package dev.hindsight.remote.read;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One connection to another database, for one piece of work that has a deadline. */
public final class RemoteSession {

    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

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

    /** Ends the reading, and begins another. See {@link SqlDialect#showsUncommittedRows}. */
    public void beginReadingUncommitted() throws SQLException {
        rollback();
        dialect.beginReadingUncommitted(this);
    }

    /** Begins a transaction in which a table's {@link SqlDialect#digest} is what it was for reading. */
    public void beginWriting(ZoneId zone) throws SQLException {
        dialect.beginWriting(this, zone);
    }

    /** Does a part of the writing in the zone of reading. See {@link SqlDialect#writesInServersZone}. */
    public void inZoneOfReading(RemoteSessions.Work work) throws SQLException {
        dialect.useZoneOfReading(this, true);
        work.doIn(this);
        dialect.useZoneOfReading(this, false);
    }

    public ServerClock clock() throws SQLException {
        return list(
                        dialect.clockQuery(),
                        row -> new ServerClock(
                                row.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC),
                                row.getObject(2, LocalDateTime.class)))
                .get(0);
    }

    /** Whether the server lists them to an account that may only read. */
    public boolean listsOpenTransactions() throws SQLException {
        return dialect.listsOpenTransactions(this);
    }

    /** Ends this session's own transaction, in which the list would stay as it first was. */
    public Set<OpenTransaction> openTransactions() throws SQLException {
        Set<OpenTransaction> open = dialect.openTransactions(this);
        rollback();
        return open;
    }

    /** As a cell of the field. See {@link SqlDialect#lowestActiveVersion}. */
    public Optional<String> lowestActiveVersion(ResultField field) throws SQLException {
        return dialect.lowestActiveVersion(this, field);
    }

    /** Whether the column's default takes numbers of which each session reserves several at a time. */
    public boolean isFromCachedSequence(RemoteTable table, ResultField field) throws SQLException {
        return dialect.isFromCachedSequence(this, table, field);
    }

    public void rollback() throws SQLException {
        connection.rollback();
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

    /** Gives the number of rows that it changed, or -1 for a query. */
    public int execute(RemoteSql sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    /** For a short answer. */
    <T> List<T> list(String query, RowMapper<T> mapper, Object... parameters) throws SQLException {
        List<T> rows = new ArrayList<>();
        try (PreparedStatement statement = prepare(RemoteSql.of(query, parameters))) {
            for (ResultSet row = statement.executeQuery(); row.next(); ) {
                rows.add(mapper.map(row));
            }
        }
        return rows;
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
