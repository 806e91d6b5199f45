package dev.hindsight.remote.read;

import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection to a source's database, for one piece of work that has a deadline. Each kind of database has a subclass. */
public abstract sealed class RemoteSession permits PostgresSession, MariaDbSession, SqlServerSession {

    interface Getter {
        @Nullable
        Object get(ResultSet row) throws SQLException;
    }

    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private final DatabaseKind kind;
    private final Connection connection;
    private final Duration stallTimeout;
    private final long deadline;

    RemoteSession(DatabaseKind kind, Connection connection, SourceSettings settings) {
        this.kind = kind;
        this.connection = connection;
        stallTimeout = settings.stallTimeout();
        deadline = System.nanoTime() + settings.queryTimeout().toNanos();
    }

    public DatabaseKind kind() {
        return kind;
    }

    public String quote(String name) {
        return kind.quote(name);
    }

    /** The fields' quoted names, between commas. */
    public String namesOf(List<ResultField> fields) {
        return fields.stream().map(field -> quote(field.name())).collect(Collectors.joining(", "));
    }

    /** Begins a transaction that changes nothing, and is never committed. */
    public void beginReading(ZoneId zone) throws SQLException {}

    /** Begins reading for a query that must miss no row, whatever others write meanwhile. Any snapshot does that. */
    public void beginReadingEveryRow(ZoneId zone) throws SQLException {
        beginReading(zone);
    }

    /** The fields that a query would give. It is not run. */
    public List<ResultField> describe(RemoteSql query) throws SQLException {
        try (PreparedStatement nothing = prepare(query.selecting("*").followedBy("where 1 = 0"))) {
            return ResultField.allOf(nothing.executeQuery().getMetaData());
        }
    }

    /**
     * Runs a query. Its rows end with the session, since closing them sooner would make some drivers read all that are
     * left.
     */
    public abstract RemoteRows read(RemoteSql query, RemoteRows.Reader reader) throws SQLException;

    // What a watermark asks.

    /** Whether a field's values are instants, and not dates or readings of a clock. */
    public abstract boolean holdsInstants(ResultField field);

    /** A parameter that can equal a value that was read from the field. */
    public String parameterFor(ResultField field) {
        return "?";
    }

    public ServerClock clock() throws SQLException {
        return list(
                        clockQuery(),
                        row -> new ServerClock(
                                row.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC),
                                row.getObject(2, LocalDateTime.class)))
                .get(0);
    }

    /** Whether the server lists its open transactions to an account that may only read. */
    public boolean listsOpenTransactions() throws SQLException {
        return false;
    }

    /** The transactions of other sessions. The list stays as it first was until this session's own transaction ends. */
    public Set<OpenTransaction> openTransactions() throws SQLException {
        return Set.of();
    }

    /** Whether a session can read what others have written and not yet committed. */
    public abstract boolean showsUncommittedRows();

    /** Begins a transaction that sees uncommitted rows, where the server {@linkplain #showsUncommittedRows shows them}. */
    public void beginReadingUncommitted() throws SQLException {}

    /** The lowest value that an open or later transaction can have in the field, if the server keeps track of it. */
    public Optional<String> lowestActiveVersion(ResultField field) throws SQLException {
        return Optional.empty();
    }

    /** Whether the column's default takes numbers of which each session reserves several at a time. */
    public boolean isFromCachedSequence(RemoteTable table, ResultField field) throws SQLException {
        return false;
    }

    // What a sync flag asks.

    /** An expression for a row's SHA-256, as text. */
    public abstract String digest(List<ResultField> fields);

    /** Begins a transaction in which a table's {@link #digest} is what it was for reading. */
    public void beginWriting(ZoneId zone) throws SQLException {}

    /** Whether writing is done in another zone than reading, so that a view may compute other values for it. */
    public boolean writesInServersZone() {
        return false;
    }

    /** Moves a session that {@linkplain #writesInServersZone writes in the server's zone} to the zone of reading, or back. */
    public void useZoneOfReading(boolean use) throws SQLException {}

    public void rollback() throws SQLException {
        connection.rollback();
    }

    public void commit() throws SQLException {
        connection.commit();
    }

    /** Gives the number of rows that it changed, or -1 for a query. */
    public int execute(RemoteSql sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    /** Selects the time in UTC, and in the server's own zone. */
    abstract String clockQuery();

    /** The table's primary key, as {@link java.sql.DatabaseMetaData#getPrimaryKeys} gives it. */
    ResultSet primaryKey(TableName table) throws SQLException {
        return connection
                .getMetaData()
                .getPrimaryKeys(
                        table.qualifier(2).orElse(null),
                        table.qualifier(1).orElse(connection.getSchema()),
                        table.name());
    }

    void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        statement.setObject(position, value);
    }

    /**
     * Gets a field's value, never by way of {@code java.sql.Date} or {@code Timestamp}, which use the JVM's zone and
     * calendar.
     */
    Getter getter(ResultField field) {
        int at = field.position();
        if (field.isBinary()) {
            return row -> Optional.ofNullable(row.getBytes(at))
                    .map(HexFormat.of()::formatHex)
                    .orElse(null);
        } else if (field.isExactNumber() || field.isBit() || field.isFloatingPoint()) {
            return row -> row.getObject(at);
        }
        return switch (field.type()) {
            case Types.DATE -> row -> row.getObject(at, LocalDate.class);
            case Types.TIMESTAMP -> row -> row.getObject(at, LocalDateTime.class);
            default -> row -> row.getString(at);
        };
    }

    /** Runs a query whose answer is short. */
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

    /** Runs statements that cannot be prepared, such as those that set a session up. */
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
            bind(statement, i + 1, sql.parameters().get(i));
        }
        return statement;
    }

    void checkTime() throws SQLException {
        if (System.nanoTime() - deadline > 0) {
            throw new SQLTimeoutException("It was not done in time.");
        }
    }
}
